"""The discriminator in Keras, on either reader's layers."""

import dataclasses
from pathlib import Path

from qgen_model.core import folder as folders
from qgen_model.core.errors import InputError
from qgen_model.core.progress import terminal_progress
from qgen_model.data.vectors import WordVectors
from qgen_model.layers.bert import BertSize
from qgen_model.layers.weights import get_weights, set_weights
from qgen_model.models.discriminator.on_bert import BertJudge, PieceBatcher
from qgen_model.models.discriminator.on_qanet import QaNetJudge, WordBatcher
from qgen_model.models.discriminator.recipe import Network, QaNetLayers, Recipe
from qgen_model.models.discriminator.scoring import Discriminator
from qgen_model.models.helpers import find_folder
from qgen_model.models.qanet.recipe import Recipe as QaNetRecipe
from qgen_model.models.reading import READER
from qgen_model.models.recipes import recipe_of
from qgen_model.runtime.backbones import Backbone


def load(folder: Path) -> Discriminator:
    discriminator = _build(folders.read_recipe(folder, Recipe))
    with folders.reading(folder):
        set_weights(discriminator.network, folders.read_weights(folder))
    return discriminator


def build(recipe: Recipe) -> Discriminator:
    """With the weights that its training starts from."""
    discriminator = _build(recipe)
    if recipe.qanet and recipe.network.start == "reader":
        own = get_weights(discriminator.network)
        set_weights(discriminator.network, own | folders.read_weights(_find_qanet(recipe.qanet)))
    return discriminator


def _build(recipe: Recipe) -> Discriminator:
    options = recipe.network
    if recipe.backbone:
        return _on_bert(recipe.backbone, options)
    assert recipe.qanet
    vectors = WordVectors()
    network = QaNetJudge(recipe.qanet, options.units, vectors.table)
    return Discriminator(network, WordBatcher(vectors, options.pieces))


def _find_qanet(layers: QaNetLayers) -> Path:
    folder = find_folder(layers.reader, READER)
    reader, others = recipe_of(folder), {"reader", "dropout"}
    size = reader.network.model_dump(exclude=others) if isinstance(reader, QaNetRecipe) else None
    if size != layers.model_dump(exclude=others):
        raise InputError("bad_recipe", f"{layers.reader} is not a QANet of the size in `[qanet]`.")
    return folder


def _on_bert(origin: Backbone, options: Network) -> Discriminator:
    with terminal_progress() as progress:
        backbone = origin.fetch(progress)
    size = BertSize.of_backbone(backbone)
    if options.start == "reader" and options.layers > size.n_layers:
        raise InputError(
            "bad_recipe", f"The reader has {size.n_layers} blocks. Lower `network.layers`."
        )
    network = BertJudge(dataclasses.replace(size, n_layers=options.layers), options.units)
    if options.start == "reader":
        network.bert.load_backbone(backbone)
        network.bert.pieces.trainable = False  # Half of all weights, and each is seldom seen.
    return Discriminator(network, PieceBatcher(backbone / "tokenizer.json", options.pieces))
