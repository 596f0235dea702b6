"""`ace-t5-*`: the copy model on a pretrained Flan-T5."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from qgen_model import folder as folders
from qgen_model.backbones import Backbone
from qgen_model.data import shortlists
from qgen_model.data.batches import Pair, read_pairs
from qgen_model.data.examples import load_split
from qgen_model.data.source import Symbols
from qgen_model.data.t5_vocabulary import MAX_INPUT_PIECES, SPECIAL_PIECES, T5Vocabulary
from qgen_model.inference import prepared
from qgen_model.inference.decoder import Decoder
from qgen_model.networks.t5_shape import T5Size
from qgen_model.progress import Progress, between, terminal_progress
from qgen_model.recipe import GeneratorRecipe, Section
from qgen_model.text.lexicon import FUNCTION_WORDS, is_ordinary
from qgen_model.training.run import Run, starting_folder

if TYPE_CHECKING:
    from qgen_model.networks.ace_t5 import AceT5

ROLE = "generator"


class Network(Section):
    lora_rank: int = Field(16, ge=1)
    shortlist_size: int = Field(4000, ge=1)
    condition_units: int = Field(64, ge=1)
    pointer_units: int = Field(64, ge=1)
    switch_units: int = Field(64, ge=1)
    attention_layer: int = Field(-1, description="The decoder block whose attention is shown.")
    dropout: float = Field(0.1, ge=0, lt=1)
    training_pieces: int = Field(
        176, ge=64, le=MAX_INPUT_PIECES, description="Training crops a window to this many pieces."
    )
    precision: Literal["auto", "float32", "bfloat16"] = Field(
        "auto", description="Of training's matrix products. `auto` times both."
    )


class Recipe(GeneratorRecipe):
    backbone: Backbone
    network: Network = Network()
    least_focus: float = Field(
        0, ge=0, le=1, description="Train on the questions that avoid this share of `focus` costs."
    )


def prepare(folder: Path, progress: Progress) -> None:
    """Download the backbone, merge LoRA into it, and convert it to int8."""
    from qgen_model.inference.int8.ace_t5 import merge_lora
    from qgen_model.inference.int8.t5_export import export_t5

    recipe = folders.read_recipe(folder)
    weights = folders.read_weights(folder)
    share = 0.85 if recipe.backbone.missing_bytes() else 0
    backbone = recipe.backbone.fetch(between(progress, 0, share))

    def adapt(name: str, matrix: np.ndarray) -> np.ndarray:
        with folders.reading(folder):
            return merge_lora(weights, name, matrix)

    def fill(target: Path) -> None:
        with folders.reading(folder):
            vocabulary = T5Vocabulary(folders.read_shortlist(folder), backbone / "tokenizer.json")
            shortlist = vocabulary.features(vocabulary.shortlist)["ids"]
        layer = recipe.network.attention_layer
        export_t5(backbone, adapt, shortlist, layer, target, between(progress, share, 1))

    prepared.make_prepared(folder, fill, progress)


def load(folder: Path) -> Decoder:
    """The model in int8, which must be prepared. It does not import TensorFlow."""
    from qgen_model.inference.int8.ace_t5 import Int8Runner
    from qgen_model.inference.int8.t5 import Int8T5

    recipe, graphs = folders.read_recipe(folder), prepared.find_prepared(folder)
    with folders.reading(folder):
        vocabulary = T5Vocabulary(folders.read_shortlist(folder), graphs / "tokenizer.json")
        runner = Int8Runner(Int8T5(graphs), folders.read_weights(folder))
    return Decoder(runner, Symbols(vocabulary, recipe.copying), recipe)


def load_float(folder: Path) -> Decoder:
    """The model in Keras: the reference for the int8 runtime."""
    from qgen_model.inference.keras_runner import KerasRunner

    recipe = folders.read_recipe(folder)
    tokenizer = recipe.backbone.fetch() / "tokenizer.json"
    vocabulary = T5Vocabulary(folders.read_shortlist(folder), tokenizer)
    network = _build(recipe, vocabulary, "float32", folder)
    return Decoder(KerasRunner(network), Symbols(vocabulary, recipe.copying), recipe)


def train(recipe: Recipe, run: Run) -> None:
    import keras

    from qgen_model.training.likelihood import train_generator, training_examples
    from qgen_model.training.precision import faster_precision

    keras.utils.set_random_seed(recipe.training.seed)
    options = recipe.network
    # A sample that is sized for `max_steps` would be too small once `least_focus` has thinned it.
    examples = (
        load_split(run.data, "train") if recipe.least_focus else training_examples(recipe, run)
    )
    pairs = read_pairs(examples, recipe.window)
    with terminal_progress() as progress:
        tokenizer = recipe.backbone.fetch(progress) / "tokenizer.json"
    vocabulary = T5Vocabulary([], tokenizer, options.training_pieces)
    start = starting_folder(recipe, run)
    vocabulary.shortlist = (
        folders.read_shortlist(start)
        if start
        else _shortlist(vocabulary, pairs, options.shortlist_size)
    )
    precision = faster_precision() if options.precision == "auto" else options.precision
    network = _build(recipe, vocabulary, precision, start)
    folders.write_shortlist(run.out, vocabulary.shortlist)
    folders.write_recipe(run.out, recipe)
    symbols = Symbols(vocabulary, recipe.copying)
    train_generator(network, symbols, pairs, recipe, run, recipe.least_focus)


def _build(
    recipe: Recipe, vocabulary: T5Vocabulary, precision: str, trained: Path | None
) -> "AceT5":
    from qgen_model.networks.ace_t5 import AceT5
    from qgen_model.networks.weights import set_weights

    backbone = recipe.backbone.folder
    shortlist = vocabulary.features(vocabulary.shortlist)["ids"]
    network = AceT5(recipe.network, T5Size.of_backbone(backbone), shortlist, precision)
    network.t5.load_backbone(backbone)
    if trained is not None:
        with folders.reading(trained):
            set_weights(network, folders.read_weights(trained))
    return network


def _shortlist(vocabulary: T5Vocabulary, pairs: list[Pair], size: int) -> list[str]:
    """The pieces of function words, then of the ordinary words that windows lack most widely."""

    def needed(pair: Pair) -> list[str]:
        given = {word.text.lower() for word in pair.passage.words}
        first, *rest = (word.lower() for word in pair.question)
        words = [word for word in (first.capitalize(), *rest) if word.lower() not in given]
        return [piece for word in words if is_ordinary(word) for piece in vocabulary.spell(word)]

    always = [*sorted(FUNCTION_WORDS), *sorted(map(str.capitalize, FUNCTION_WORDS)), *",\"'()"]
    ranked = [piece for word in always for piece in vocabulary.spell(word)]
    ranked += shortlists.by_articles((pair.title, needed(pair)) for pair in pairs)
    return shortlists.take(SPECIAL_PIECES, ranked, size)
