"""The options of a recipe with `system = "qanet"`."""

from pydantic import Field

from qgen_model.core.recipe import BaseRecipe, Section, Training


class Network(Section):
    units: int = Field(96, ge=1)
    embedding_convolutions: int = Field(4, ge=0, description="In the block that reads each text.")
    blocks: int = Field(7, ge=1, description="In the model encoder, which runs three times.")
    convolutions: int = Field(2, ge=0, description="In each of those blocks.")
    dropout: float = Field(0.1, ge=0, lt=1)


class Recipe(BaseRecipe):
    training_words: int = Field(
        400, ge=16, description="Training keeps this many words of a paragraph."
    )
    network: Network = Network()
    training: Training = Training()
