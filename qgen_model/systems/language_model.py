"""The language model of questions, whose perplexity is a metric and a reward."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from qgen_model import folder as folders
from qgen_model.data import shortlists
from qgen_model.data.batches import MAX_TRAINING_STEPS, shuffled_batches
from qgen_model.data.examples import Example, load_split, sample
from qgen_model.data.vectors import DIMENSIONS, WordVectors
from qgen_model.data.word_vocabulary import SPECIAL_WORDS
from qgen_model.evaluation.language_model import LanguageModel, QuestionWords, make_batch
from qgen_model.recipe import BaseRecipe, Section, Training
from qgen_model.text.words import question_words
from qgen_model.training.run import Run

if TYPE_CHECKING:
    from qgen_model.networks.language_model import LstmLanguageModel

ROLE = "language_model"

_START_SCALE = 0.3  # Of the word vectors. Tied to the softmax, larger ones learn unsteadily.


class Network(Section):
    vocabulary_size: int = Field(8000, ge=1, le=100_000)
    embedding_size: int = Field(128, ge=1, le=DIMENSIONS)
    units: int = Field(256, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)


class Recipe(BaseRecipe):
    network: Network = Network()
    training: Training = Training()


def load(folder: Path) -> LanguageModel:
    from qgen_model.networks.weights import set_weights

    options = folders.read_recipe(folder).network
    shortlist = folders.read_shortlist(folder)
    size = len(shortlist)
    network = _build(options, np.zeros((size, options.embedding_size)), np.zeros(size))
    with folders.reading(folder):
        set_weights(network, folders.read_weights(folder))
    return LanguageModel(network, QuestionWords(shortlist))


def train(recipe: Recipe, run: Run) -> None:
    import keras

    from qgen_model.networks.compiled import STATIC_SHAPES
    from qgen_model.training.loop import Course, fit

    options, training = recipe.network, recipe.training
    keras.utils.set_random_seed(training.seed)
    examples = load_split(run.data, "train")
    dev_examples = sample(load_split(run.data, "dev"), training.dev_examples)
    words = QuestionWords(_shortlist(examples, options.vocabulary_size))
    questions, dev = (
        sorted((words.encode(each.question)[:MAX_TRAINING_STEPS] for each in split), key=len)
        for split in (examples, dev_examples)
    )

    # Training starts from the words' frequencies, and from the vectors' leading components.
    counts = 1 + np.bincount(np.concatenate(questions), minlength=len(words.shortlist))
    vectors = WordVectors().embed(words.shortlist)[:, : options.embedding_size] * _START_SCALE
    network = _build(options, vectors, np.log(counts / counts.sum()))
    folders.write_shortlist(run.out, words.shortlist)
    folders.write_recipe(run.out, recipe)

    size, length = training.batch_size, MAX_TRAINING_STEPS * STATIC_SHAPES
    lengths = [len(question) for question in questions]
    course = Course(
        loss=network.batch_loss,
        examples=len(questions),
        batches=lambda step: (
            make_batch([questions[index] for index in indices], length)
            for indices in shuffled_batches(lengths, size, training.seed, step)
        ),
        dev_batches=[make_batch(dev[i : i + size], length) for i in range(0, len(dev), size)],
        card=folders.Card(
            summary=recipe.summary, data=f"{len(questions):,} questions in {run.data.name}"
        ),
    )
    fit(network, course, training, run)


def _shortlist(examples: list[Example], size: int) -> list[str]:
    """The words that most articles' questions use: they are the likeliest in a new article."""
    ranked = shortlists.by_articles(
        (each.title or each.context, map(str.lower, question_words(each.question)))
        for each in examples
    )
    return shortlists.take(SPECIAL_WORDS, ranked, size)


def _build(options: Network, vectors: np.ndarray, bias: np.ndarray) -> "LstmLanguageModel":
    from qgen_model.networks.language_model import LstmLanguageModel

    return LstmLanguageModel(
        vectors.astype(np.float32), bias.astype(np.float32), options.units, options.dropout
    )
