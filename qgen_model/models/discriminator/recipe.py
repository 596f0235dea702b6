"""The options of a recipe with `system = "discriminator"`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from qgen_model.core.recipe import BaseRecipe, Section, Training
from qgen_model.models.qanet import recipe as qanet
from qgen_model.runtime.backbones import Backbone


class Network(Section):
    start: Literal["reader", "random"] = "reader"
    layers: int = Field(2, ge=1, description="How many of DistilBERT's blocks, from the first.")
    units: int = Field(64, ge=1)
    pieces: int = Field(
        64,
        ge=16,
        le=512,
        description="For the question and its context. In QANet, the context's words.",
    )


class QaNetLayers(qanet.Network):
    reader: str = Field("qanet", description="The model whose weights start the run.")


class Recipe(BaseRecipe):
    backbone: Backbone | None = Field(
        None, description="DistilBERT: its shape, pieces and weights."
    )
    qanet: QaNetLayers | None = None
    generator: str = Field("ace", description="The model whose questions are the other kind.")
    answers: int = Field(2000, ge=1, description="Each gives a person's question and a model's.")
    network: Network = Network()
    training: Training = Training()

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if (self.backbone is None) == (self.qanet is None):
            raise ValueError("give either [backbone] or [qanet]")
        return self
