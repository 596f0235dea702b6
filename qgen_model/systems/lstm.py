"""`ace` and its variants: the thesis's word-level LSTM."""

import itertools
import logging
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from qgen_model import folder as folders
from qgen_model.data import shortlists
from qgen_model.data.batches import Pair, read_pairs
from qgen_model.data.examples import Example
from qgen_model.data.source import Symbols
from qgen_model.data.vectors import DIMENSIONS, VECTORS, WordVectors
from qgen_model.data.word_vocabulary import SPECIAL_WORDS, WordVocabulary
from qgen_model.inference import lstm_runner
from qgen_model.inference.decoder import Decoder
from qgen_model.recipe import GeneratorRecipe, Section
from qgen_model.training.run import Run, starting_folder

if TYPE_CHECKING:
    from qgen_model.networks.lstm import AceLstm

ROLE = "generator"
logger = logging.getLogger(__name__)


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
        contradictions = {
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


def load(folder: Path) -> Decoder:
    recipe = folders.read_recipe(folder)
    if not lstm_runner.covers(recipe):
        return load_keras(folder)
    vocabulary = WordVocabulary(folders.read_shortlist(folder), WordVectors(folder))
    with folders.reading(folder):
        runner = lstm_runner.LstmRunner(folders.read_weights(folder), vocabulary)
    return Decoder(runner, Symbols(vocabulary, recipe.copying), recipe)


def load_keras(folder: Path) -> Decoder:
    from qgen_model.inference.keras_runner import KerasRunner

    recipe = folders.read_recipe(folder)
    network, symbols = load_network(folder, recipe)
    return Decoder(KerasRunner(network), symbols, recipe)


def load_network(folder: Path, recipe: Recipe) -> tuple["AceLstm", Symbols]:
    from qgen_model.networks.weights import set_weights

    vocabulary = WordVocabulary(folders.read_shortlist(folder), WordVectors(folder))
    network = _build(recipe, vocabulary, np.zeros((len(vocabulary.shortlist), DIMENSIONS)))
    with folders.reading(folder):
        set_weights(network, folders.read_weights(folder))
    return network, Symbols(vocabulary, recipe.copying)


def train(recipe: Recipe, run: Run) -> None:
    import keras

    from qgen_model.training.likelihood import train_generator, training_examples

    keras.utils.set_random_seed(recipe.training.seed)
    examples = training_examples(recipe, run)
    pairs = read_pairs(examples, recipe.window)
    if start := starting_folder(recipe, run):
        network, symbols = load_network(start, recipe)
    else:
        vocabulary = WordVocabulary(_shortlist(recipe.words, examples, pairs), WordVectors())
        network = _build(recipe, vocabulary, _start_vectors(recipe.words, vocabulary))
        symbols = Symbols(vocabulary, recipe.copying)
    if start != run.out:
        shutil.copyfile((start or folders.PRETRAINED / "ace") / VECTORS, run.out / VECTORS)
    folders.write_shortlist(run.out, symbols.vocabulary.shortlist)
    folders.write_recipe(run.out, recipe)
    train_generator(network, symbols, pairs, recipe, run)


def _build(recipe: Recipe, vocabulary: WordVocabulary, start: np.ndarray) -> "AceLstm":
    from qgen_model.networks.lstm import AceLstm, WordEmbedding

    frozen = vocabulary.vectors.table if recipe.words.embed == "all" else None
    return AceLstm(recipe, WordEmbedding(start.astype(np.float32), frozen))


def _shortlist(words: Words, examples: list[Example], pairs: list[Pair]) -> list[str]:
    size = words.shortlist_size
    if words.shortlist == "articles":
        ranked = shortlists.by_articles(
            (pair.title, {word.lower() for word in pair.question} - _lowered(pair))
            for pair in pairs
        )
    elif words.shortlist == "frequency":
        ranked = shortlists.by_frequency(examples)
    elif words.shortlist == "english":
        ranked = shortlists.by_general_english(size)
    else:
        listed = shortlists.read_glove(Path(words.glove_file), DIMENSIONS)
        ranked = [word for word, _ in itertools.islice(listed, 2 * size)]
    return shortlists.take(SPECIAL_WORDS, ranked, size)


def _lowered(pair: Pair) -> set[str]:
    return {word.text.lower() for word in pair.passage.words}


def _start_vectors(words: Words, vocabulary: WordVocabulary) -> np.ndarray:
    shortlist = vocabulary.shortlist
    if words.embed == "all":  # These are offsets from the frozen vectors.
        return np.zeros((len(shortlist), DIMENSIONS))
    vectors = vocabulary.vectors.embed(shortlist)
    if words.start_vectors == "glove" and not words.glove_file:
        logger.warning("No words.glove_file is given, so the default vectors stand in for GloVe's.")
    elif words.start_vectors == "glove":
        wanted = {word: row for row, word in enumerate(shortlist)}
        for word, vector in shortlists.read_glove(Path(words.glove_file), DIMENSIONS):
            if word in wanted:
                vectors[wanted.pop(word)] = vector
    return vectors
