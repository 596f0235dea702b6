"""The options of a recipe with `system = "lstm"`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from qgen_model.core.recipe import GeneratorRecipe, Section
from qgen_model.data.vectors import DIMENSIONS


class Words(Section):
    shortlist: Literal["articles", "frequency", "english", "glove"] = "articles"
    shortlist_size: int = Field(2000, ge=1, le=50_000)
    embed: Literal["all", "shortlist"] = Field(
        "all", description="Which words have a vector. In the thesis, all others are unknown."
    )
    start_vectors: Literal["default", "glove"] = "default"
    glove_file: str = ""


class Network(Section):
    encoder_units: int = Field(192, ge=1)
    encoder_layers: int = Field(1, ge=1)
    decoder_units: int = Field(384, ge=1)
    readout_units: int = Field(256, ge=1)
    condition: Literal["advanced", "mean"] = "advanced"
    condition_units: int = Field(128, ge=1)
    attention: Literal["dot", "bahdanau"] = "dot"
    attention_units: int | None = Field(
        None, ge=1, description="Of Bahdanau's hidden layer. By default, `decoder_units`."
    )
    alignments: Literal["fed", "newest"] = Field(
        "fed",
        description="Which of Bahdanau's the pointer and switch take: those that fed this step, "
        "or those from the state after it, which know the last word.",
    )
    attention_layer: bool = Field(
        False,
        description="With Bahdanau's attention, the shortlist is scored from a linear layer of "
        "`readout_units` over the decoder's output and what it attends to. Dot-product "
        "attention always has such a layer.",
    )
    tied_output: bool = Field(False, description="A word's vector is also its output row.")
    pointer: Literal["shared", "separate"] = "shared"
    switch_units: int = Field(64, ge=1)
    capital_feature: bool = True
    read_copied: bool = Field(True, description="Feed in the encoder's state at the last word.")
    continuation_bonus: bool = True
    dropout: float = Field(0.3, ge=0, lt=1)


class Recipe(GeneratorRecipe):
    words: Words = Words()
    network: Network = Network()

    @model_validator(mode="after")
    def _agree(self) -> Self:
        words, network, copying = self.words, self.network, self.copying
        uses_glove = "glove" in (words.shortlist, words.start_vectors)
        has_readout = network.attention == "dot" or network.attention_layer
        output_units = network.readout_units if has_readout else network.decoder_units
        contradictions = {
            f'network.tied_output needs words.embed = "shortlist" and {DIMENSIONS} output units': (
                network.tied_output and (words.embed == "all" or output_units != DIMENSIONS)
            ),
            'words.shortlist = "glove" needs words.glove_file': (
                words.shortlist == "glove" and not words.glove_file
            ),
            'words.glove_file is unused unless shortlist or start_vectors is "glove"': (
                words.glove_file and not uses_glove
            ),
            'words.start_vectors = "glove" needs words.embed = "shortlist"': (
                words.start_vectors == "glove" and words.embed == "all"
            ),
            'network.pointer = "separate" contradicts copying.routes = "shortlist"': (
                network.pointer == "separate" and copying.routes == "shortlist"
            ),
            "network.continuation_bonus contradicts copying.distinct, which has no order": (
                network.continuation_bonus and copying.distinct
            ),
        }
        if found := [message for message, holds in contradictions.items() if holds]:
            raise ValueError("; ".join(found))
        return self
