"""A T5 model in Keras, on its backbone."""

from pathlib import Path

import numpy as np

from qgen_model.core import folder as folders
from qgen_model.data.source import Symbols
from qgen_model.decoding.keras_runner import KerasRunner
from qgen_model.decoding.neural import NeuralModel
from qgen_model.layers.weights import get_weights, set_weights
from qgen_model.models.t5.network import AceT5
from qgen_model.models.t5.recipe import Recipe
from qgen_model.models.t5.shape import T5Size
from qgen_model.models.t5.vocabulary import T5Vocabulary

_OF_THE_ENCODER = ("t5.encoder.", "answer_vector")


def build_network(
    recipe: Recipe, vocabulary: T5Vocabulary, precision: str, trained: Path | None
) -> AceT5:
    backbone = recipe.backbone.folder
    shortlist = vocabulary.features(vocabulary.shortlist)["ids"]
    network = AceT5(recipe.network, T5Size.of_backbone(backbone), shortlist, precision)
    network.t5.load_backbone(backbone)
    if trained is not None:
        with folders.reading(trained):
            weights = folders.read_weights(trained)
            if folders.read_recipe(trained, Recipe).network.frozen_encoder:
                weights = _encoder_weights(network) | weights
            set_weights(network, weights)
    return network


def _encoder_weights(network: AceT5) -> dict[str, np.ndarray]:
    """What a stage that thaws the encoder adds. At their first values they change nothing."""
    weights = get_weights(network)
    return {name: weights[name] for name in weights if name.startswith(_OF_THE_ENCODER)}


def load_float(folder: Path) -> NeuralModel:
    """The model in Keras: the reference for the int8 runtime."""

    recipe = folders.read_recipe(folder, Recipe)
    tokenizer = recipe.backbone.fetch() / "tokenizer.json"
    vocabulary = T5Vocabulary(
        folders.read_shortlist(folder), tokenizer, bare_verbs=recipe.bare_verbs
    )
    network = build_network(recipe, vocabulary, "float32", folder)
    return NeuralModel(KerasRunner(network), Symbols(vocabulary, recipe.copying), recipe)
