"""Training QANet: a softmax over the words for the answer's start, and one for its end."""

import functools
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops

from qgen_model.core.errors import InputError
from qgen_model.core.folder import Card, write_recipe
from qgen_model.data.batches import shuffled_batches
from qgen_model.data.vectors import WordVectors
from qgen_model.data.vocabulary import Arrays
from qgen_model.datasets.examples import Example, load_split, sample
from qgen_model.layers.compiled import STATIC_SHAPES
from qgen_model.layers.keras_kit import KerasKit
from qgen_model.models.qanet.network import QaNetSpans
from qgen_model.models.qanet.reader import EXCERPT_WORDS
from qgen_model.models.qanet.recipe import Recipe
from qgen_model.models.qanet.source import (
    MAX_QUESTION_WORDS,
    Text,
    best_sentences,
    inputs_of,
    read_question,
    read_sentences,
    stack,
)
from qgen_model.models.reader.spans import MAX_ANSWER_PIECES
from qgen_model.training.loop import Task, fit
from qgen_model.training.run import Run

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Lesson:
    passage: Arrays
    question: Arrays
    ends: np.ndarray
    """The answer's first and last word."""

    def __len__(self) -> int:
        return len(self.passage["mask"])


def train(recipe: Recipe, run: Run) -> None:
    training, size = recipe.training, recipe.training.batch_size
    keras.utils.set_random_seed(training.seed)
    vectors, examples = WordVectors(), load_split(run.data, "train")
    if run.max_steps:
        examples = sample(examples, int(run.max_steps * size / min(training.epochs, 1)))
    logger.info("Reading %d questions", len(examples))
    lessons = _lessons(examples, recipe.training_words, vectors)
    held_out = sample(load_split(run.data, "dev"), min(training.dev_examples, 10 * len(examples)))
    dev = sorted(_lessons(held_out, EXCERPT_WORDS, vectors), key=len)
    write_recipe(run.out, recipe)
    kit = KerasKit()
    task = Task(
        loss=functools.partial(_loss, QaNetSpans(kit, recipe.network, vectors.table)),
        examples=len(lessons),
        batches=lambda step: (
            _batch([lessons[index] for index in indices], recipe.training_words)
            for indices in shuffled_batches(list(map(len, lessons)), size, training.seed, step)
        ),
        dev_batches=[
            _batch(dev[start : start + size], EXCERPT_WORDS) for start in range(0, len(dev), size)
        ],
        card=Card(summary=recipe.summary, data=f"{len(lessons):,} questions in {run.data.name}"),
    )
    fit(kit, task, training, run)


def _lessons(examples: Sequence[Example], most: int, vectors: WordVectors) -> list[_Lesson]:
    """Traits are those of the whole paragraph, however few of its words are kept."""

    @functools.lru_cache(maxsize=1)
    def read(context: str) -> tuple[np.ndarray, Text | None]:
        words, sentences = read_sentences(context)
        text = Text.of([word.text for word in words], sentences, vectors) if words else None
        return np.array([word[1:] for word in words]).reshape(-1, 2), text

    lessons = []
    for example in sorted(examples, key=lambda example: example.context):
        bounds, passage = read(example.context)
        inside = (bounds[:, 0] < example.answer_end) & (bounds[:, 1] > example.answer_start)
        if passage is None or not 0 < inside.sum() <= min(MAX_ANSWER_PIECES, most - 1):
            continue
        first, last = np.flatnonzero(inside)[[0, -1]]
        question = read_question(example.question, vectors)
        kept = best_sentences(passage, question, range(first, last + 1), most)
        lessons.append(
            _Lesson(
                {name: rows[kept] for name, rows in inputs_of(passage, question).items()},
                inputs_of(question, passage),
                np.searchsorted(kept, [first, last]).astype(np.int32),
            )
        )
    if not lessons:
        raise InputError("no_examples", f"No answer has from 1 to {MAX_ANSWER_PIECES} words.")
    return lessons


def _batch(lessons: Sequence[_Lesson], most: int) -> dict[str, Any]:
    return {
        "passage": stack([each.passage for each in lessons], most * STATIC_SHAPES),
        "question": stack([each.question for each in lessons], MAX_QUESTION_WORDS * STATIC_SHAPES),
        "ends": np.stack([each.ends for each in lessons]),
    }


def _loss(network: QaNetSpans, batch: dict[str, Any], training: bool) -> tuple[Any, Any, Any]:
    """The mean, sum and count of the answers' negative log-likelihoods."""
    logits = ops.swapaxes(network.logits(batch["passage"], batch["question"], training), 1, 2)
    chosen = ops.one_hot(batch["ends"], ops.shape(logits)[2])
    losses = -ops.sum(chosen * ops.log_softmax(logits), (1, 2))
    return ops.mean(losses), ops.sum(losses), ops.sum(ops.ones_like(losses))
