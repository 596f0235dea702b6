"""The discriminator: it tells people's questions from a generator's (the thesis, section 5.3)."""

import dataclasses
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from qgen_model import folder as folders
from qgen_model import places
from qgen_model.backbones import Backbone
from qgen_model.errors import InputError, ModelError
from qgen_model.progress import terminal_progress
from qgen_model.recipe import BaseRecipe, Section, Training
from qgen_model.training.helpers import find_folder
from qgen_model.training.run import Run

if TYPE_CHECKING:
    from qgen_model.evaluation.discriminator import Discriminator

ROLE = "discriminator"


class Network(Section):
    start: Literal["reader", "random"] = "reader"
    layers: int = Field(2, ge=1, description="How many of the reader's blocks, from the first.")
    units: int = Field(64, ge=1)
    pieces: int = Field(64, ge=16, le=512, description="For the question and its context.")


class Recipe(BaseRecipe):
    backbone: Backbone = Field(description="The reader's: its shape, pieces and weights.")
    generator: str = Field("ace", description="The model whose questions are the other kind.")
    answers: int = Field(2000, ge=1, description="Each gives a person's question and a model's.")
    network: Network = Network()
    training: Training = Training()


def load(folder: Path) -> "Discriminator":
    from qgen_model.networks.weights import set_weights

    discriminator = _build(folders.read_recipe(folder))
    with folders.reading(folder):
        set_weights(discriminator.network, folders.read_weights(folder))
    return discriminator


def load_installed() -> "Discriminator":
    """The model named `discriminator`, which `qgen evaluate` uses. None is shipped."""
    folder = places.home() / "models" / "discriminator"
    if not (folder / folders.CARD).exists():
        raise ModelError(
            "unknown_model",
            "The discriminator is not trained yet. "
            f"Run `qgen train discriminator --data DIR --out {shlex.quote(str(folder))}`.",
        )
    return load(find_folder(folder.name, ROLE))


def train(recipe: Recipe, run: Run) -> None:
    import keras

    from qgen_model.training.discrimination import train_discriminator

    keras.utils.set_random_seed(recipe.training.seed)
    train_discriminator(_build(recipe), recipe, run)


def _build(recipe: Recipe) -> "Discriminator":
    from qgen_model.evaluation.discriminator import Discriminator
    from qgen_model.networks.bert import BertSize
    from qgen_model.networks.discriminator import DiscriminatorNetwork

    options = recipe.network
    with terminal_progress() as progress:
        backbone = recipe.backbone.fetch(progress)
    size = BertSize.of_backbone(backbone)
    if options.start == "reader" and options.layers > size.n_layers:
        raise InputError(
            "bad_recipe", f"The reader has {size.n_layers} blocks. Lower `network.layers`."
        )
    network = DiscriminatorNetwork(
        dataclasses.replace(size, n_layers=options.layers), options.units
    )
    if options.start == "reader":
        network.bert.load_backbone(backbone)
        network.bert.pieces.trainable = False  # Half of all weights, and each is seldom seen.
    return Discriminator(network, backbone / "tokenizer.json", options.pieces)
