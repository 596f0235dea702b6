"""Every shipped model's weights are exactly its network's, by key and shape."""

import keras
import numpy as np
import pytest

from qgen_model.core.folder import PRETRAINED, WEIGHTS, read_shortlist, read_weights
from qgen_model.data.vectors import WordVectors
from qgen_model.layers.keras_kit import KerasKit
from qgen_model.layers.weights import named_variables
from qgen_model.models.answers import training as answers
from qgen_model.models.language_model import loading as language_model
from qgen_model.models.lstm import loading as lstm
from qgen_model.models.qanet.network import QaNetSpans
from qgen_model.models.recipes import recipe_of
from qgen_model.models.t5.network import AceT5
from qgen_model.models.t5.runner import merge_lora
from qgen_model.models.t5.shape import T5Size
from qgen_model.models.t5.transformer import Projection
from qgen_model.models.terms import training as terms

# Width, feed-forward width, heads and blocks, from each backbone's config.json.
BACKBONES = {
    "google/flan-t5-base": (768, 2048, 12, 12),
    "google/flan-t5-large": (1024, 2816, 16, 24),
}


def t5(folder, recipe):
    width, hidden, heads, blocks = BACKBONES[recipe.backbone.repository]
    size = T5Size(
        vocab_size=32128,
        d_model=width,
        d_ff=hidden,
        d_kv=64,
        num_heads=heads,
        num_layers=blocks,
        num_decoder_layers=blocks,
    )
    with keras.StatelessScope(initialize_variables=False):  # Shapes alone need no gigabytes.
        network = AceT5(recipe.network, size, np.zeros(1, np.int32))
    keras.src.backend.common.global_state.set_global_attribute("uninitialized_variables", [])
    return network


def questions(folder, recipe):
    size, options = len(read_shortlist(folder)), recipe.network
    vectors = np.zeros((size, options.embedding_size))
    return language_model.build_network(options, vectors, np.zeros(size))


def qanet(folder, recipe):
    QaNetSpans(kit := KerasKit(), recipe.network, WordVectors().table)
    return kit


NETWORKS = {
    "answers": lambda folder, recipe: answers.build_network(recipe),
    "language_model": questions,
    "lstm": lambda folder, recipe: lstm.load_network(folder, recipe)[0],
    "qanet": qanet,
    "t5": t5,
    "terms": lambda folder, recipe: terms.build_network(recipe),
}


@pytest.mark.parametrize(
    "name", sorted(path.parent.name for path in PRETRAINED.glob(f"*/{WEIGHTS}"))
)
def test_the_weights_fit_the_network(name):
    folder = PRETRAINED / name
    recipe, weights = recipe_of(folder), read_weights(folder)
    network = NETWORKS[recipe.system](folder, recipe)
    wanted = {key: tuple(variable.shape) for key, variable in named_variables(network)}
    assert {key: value.shape for key, value in weights.items()} == wanted
    assert len(wanted) == len(network.trainable_variables)

    # Serving finds T5's LoRA weights by the backbone's names, without the network.
    for layer in network._flatten_layers():
        if isinstance(layer, Projection) and layer.rank and ".block.0." in layer.origin:
            matrix = np.zeros(layer.matrix.shape[::-1], np.float32)
            assert merge_lora(weights, layer.origin, matrix).any()
