"""Train the discriminator on a model's questions and people's, and measure it (section 5.3.2)."""

import json
import logging
import math
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from tqdm import tqdm

from qgen_model.core import folder as folders
from qgen_model.core.errors import InputError
from qgen_model.core.files import write_file
from qgen_model.data.batches import read_pairs, shuffled_batches
from qgen_model.datasets.examples import Example, load_split, sample
from qgen_model.decoding.batched import BatchedSearch
from qgen_model.layers.weights import set_weights
from qgen_model.models.discriminator.loading import build
from qgen_model.models.discriminator.recipe import Recipe
from qgen_model.models.discriminator.scoring import Case, Discriminator
from qgen_model.models.helpers import find_lstm
from qgen_model.models.lstm import loading as lstm
from qgen_model.models.lstm.recipe import Recipe as LstmRecipe
from qgen_model.training.loop import Task, fit
from qgen_model.training.run import Run

logger = logging.getLogger(__name__)

ROC = "roc.csv"
Labelled = tuple[Case, bool]
"""A case, and whether a person asked its question."""

_SEARCHES_AT_ONCE = 32
_SAVE_EVERY = 8 * _SEARCHES_AT_ONCE


def labelled_batch(discriminator: Discriminator, labelled: Sequence[Labelled]) -> dict[str, Any]:
    cases, human = zip(*labelled, strict=True)
    return discriminator.batch(cases) | {"human": np.array(human)}


def roc_curve(human: np.ndarray, generated: np.ndarray) -> np.ndarray:
    """Rows of a threshold and the shares of generated and of people's questions that reach it."""
    thresholds = np.unique(np.concatenate([human, generated, [np.inf]]))[::-1]
    shares = [
        1 - np.searchsorted(np.sort(scores), thresholds) / len(scores)
        for scores in (generated, human)
    ]
    return np.column_stack([thresholds, *shares])


def train(recipe: Recipe, run: Run) -> None:
    """Half of the dev articles choose the weights, and the other half measure them."""
    keras.utils.set_random_seed(recipe.training.seed)
    discriminator = build(recipe)
    training, size = recipe.training, recipe.training.batch_size
    most = math.ceil(run.max_steps * size / 2) if run.max_steps else math.inf
    taught = sample(load_split(run.data, "train"), int(min(recipe.answers, most)), training.seed)
    dev = sample(load_split(run.data, "dev"), int(min(training.dev_examples, 2 * most)))
    labelled, held_out = _both_kinds({"train": taught, "dev": dev}, recipe, run)
    # An answer's two questions share a batch, so that the context cancels out of the gradient.
    pairs = list(zip(labelled[::2], labelled[1::2], strict=True))
    choosing, measuring = _halves(held_out)

    folders.write_recipe(run.out, recipe)
    task = Task(
        loss=discriminator.cross_entropy,
        examples=len(labelled),
        batches=lambda step: (
            labelled_batch(discriminator, [each for index in indices for each in pairs[index]])
            for indices in shuffled_batches([1] * len(pairs), -(-size // 2), training.seed, step)
        ),
        dev_batches=[
            labelled_batch(discriminator, [choosing[index] for index in indices])
            for indices in np.resize(range(len(choosing)), (math.ceil(len(choosing) / size), size))
        ],
        card=folders.Card(
            summary=recipe.summary,
            data=f"{len(labelled) // 2:,} questions in {run.data.name}, and as many "
            f"by {recipe.generator} for the same answers",
        ),
    )
    fit(discriminator.network, task, training, run)
    set_weights(discriminator.network, folders.read_weights(run.out))
    _report(discriminator, measuring, run)


def _both_kinds(splits: dict[str, list[Example]], recipe: Recipe, run: Run) -> list[list[Labelled]]:
    """For each split, each example's own question and then the generator's."""
    start = find_lstm(recipe.generator)
    generator = folders.read_recipe(start, LstmRecipe)
    search = BatchedSearch(*lstm.load_network(start, generator), generator, _SEARCHES_AT_ONCE)
    found = []
    for split, examples in splits.items():
        file = run.checkpoint / f"{split}-questions.json"
        written = json.loads(file.read_bytes()) if file.exists() else {}
        to_do = [example for example in examples if example.id not in written]
        logger.info("Writing %d questions for %s with %s", len(to_do), split, recipe.generator)
        for first in tqdm(range(0, len(to_do), _SAVE_EVERY), disable=None):
            passages = {
                example.id: pair.passage
                for example in to_do[first : first + _SAVE_EVERY]
                for pair in read_pairs([example], generator.window)
            }
            beams = zip(passages, search.write(list(passages.values())), strict=True)
            written |= {key: beam[0].text for key, beam in beams if beam}
            write_file(file, json.dumps(written).encode())
        usable = [example for example in examples if example.id in written]
        if not usable:
            raise InputError("no_examples", f"No example in {split} gave a question.")
        found.append(
            [
                ((example, question), human)
                for example in usable
                for question, human in ((example.question, True), (written[example.id], False))
            ]
        )
    return found


def _halves(labelled: list[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """Two parts that share no article, unless there is only one."""
    articles = [example.title or example.context for (example, _), _ in labelled]
    second = set(sorted(set(articles))[1::2])
    parts: tuple[list[Labelled], list[Labelled]] = [], []
    for article, each in zip(articles, labelled, strict=True):
        parts[article in second].append(each)
    return parts[0], parts[1] or parts[0]


def _report(discriminator: Discriminator, labelled: list[Labelled], run: Run) -> None:
    cases, labels = zip(*labelled, strict=True)
    probabilities, human = discriminator.probabilities(cases), np.array(labels)
    curve = roc_curve(probabilities[human], probabilities[~human])
    shares = {
        "accuracy": np.mean((probabilities >= 0.5) == human),
        "accuracy_at_0.2": np.mean((probabilities >= 0.2) == human),
        "roc_auc": np.trapezoid(curve[:, 2], curve[:, 1]),
        "people_score": probabilities[human].mean(),
        "generated_score": probabilities[~human].mean(),
    }
    scores = {name: round(100 * float(share), 1) for name, share in shares.items()}
    rows = ["threshold,false_positive_rate,true_positive_rate"]
    rows += [",".join(f"{value:.6g}" for value in row) for row in curve]
    write_file(run.out / ROC, "\n".join(rows).encode() + b"\n")
    name = f"{len(cases):,} held-out dev questions"
    card = folders.read_card(run.out).model_copy(update={"scores": {name: scores}})
    folders.write_card(run.out, card)
    listed = ", ".join(f"{measure} {value}" for measure, value in scores.items())
    logger.info("On %s: %s. The ROC curve is in the model's %s", name, listed, ROC)
