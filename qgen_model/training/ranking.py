"""Teach a T5 model to put first those of its own wordings that lead the reader to the answer.

Likelihood never shows a model its own mistakes, of which the commonest is a sentence's most obvious
question, whatever the answer. Here each answer comes with a person's question, learnt as usual, and
a few of the starting model's wordings. Their odds are moved to their starting odds times
`exp(reward / temperature)`. Wordings of equal reward would stay as they are, so only answers whose
wordings differ to the reader are trained on.
"""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from keras import ops
from scipy.special import softmax

from qgen_model.data.batches import (
    Batch,
    Batcher,
    Lesson,
    make_lesson,
    read_pairs,
    shuffled_batches,
)
from qgen_model.data.examples import load_split, shuffled
from qgen_model.data.source import Source, Symbols
from qgen_model.errors import InputError
from qgen_model.evaluation.overlap import bleu_counts, smoothed_bleu
from qgen_model.folder import Card, read_card
from qgen_model.inference.catalog import prepare_model
from qgen_model.networks.copy_head import Tensor, Tensors
from qgen_model.progress import terminal_progress
from qgen_model.training.helpers import find_folder
from qgen_model.training.likelihood import make_batcher
from qgen_model.training.loop import Course, fit
from qgen_model.training.objective import score_targets
from qgen_model.training.run import Run
from qgen_model.training.wordings import Wording, collect_wordings

if TYPE_CHECKING:
    from qgen_model.systems.t5 import Ranking, Recipe

logger = logging.getLogger(__name__)

WORDINGS = 4
"""How many of an answer's wordings are trained on."""
_USUAL_LENGTH = 13  # In pieces. It brings a mean log-probability to the scale of a question's.


class Contest(NamedTuple):
    """One answer: the person's question and then the wordings, with the wordings' wanted odds."""

    lessons: list[Lesson]
    wanted: np.ndarray

    def size(self) -> int:
        return len(self.lessons[0].source["mask"]) + sum(len(one.tokens) for one in self.lessons)


def make_contest(
    source: Source, reference: Sequence[str], wordings: Sequence[Wording], options: "Ranking"
) -> Contest | None:
    """None if there are too few wordings, or the reader finds them all much alike."""
    f1s = np.array([wording.f1 for wording in wordings])
    if len(wordings) < WORDINGS or np.ptp(f1s) < options.least_gap:
        return None
    indices = dict.fromkeys([int(f1s.argmax()), int(f1s.argmin()), *range(WORDINGS)])
    chosen = [wordings[index] for index in list(indices)[:WORDINGS]]
    lessons = [make_lesson(source, wording.words) for wording in chosen]
    logits = []
    for wording, lesson in zip(chosen, lessons, strict=True):
        counts = bleu_counts(_lowered(wording.words), _lowered(reference), order=4)
        reward = wording.f1 + options.bleu_weight * smoothed_bleu(np.asarray(counts))
        start = _USUAL_LENGTH * wording.log_prob / len(lesson.tokens)
        logits.append(start + reward / options.temperature)
    return Contest([make_lesson(source, reference), *lessons], softmax(logits))


def _lowered(words: Sequence[str]) -> list[str]:
    return [word.lower() for word in words]


def ranking_batch(batcher: Batcher, contests: Sequence[Contest]) -> Batch:
    """A row for each question, and a source for each answer, which its questions share."""
    batch = batcher([lesson for contest in contests for lesson in contest.lessons])
    batch["source"] = {name: rows[:: 1 + WORDINGS] for name, rows in batch["source"].items()}
    batch["target"]["wanted"] = np.array([contest.wanted for contest in contests], np.float32)
    return batch


def ranking_loss(
    network: Any, weight: float, batch: dict[str, Tensors], training: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """The loss to minimise, and the sum and count of the divergences from the wanted odds."""
    weights, wanted = batch["target"]["weights"], batch["target"]["wanted"]
    memory, state = network.encode(batch["source"], training)
    scores, _ = network.decode(network.repeat(memory, 1 + WORDINGS), state, batch["feed"], training)
    _, right = score_targets(scores, batch["target"])
    totals, lengths = (
        ops.reshape(ops.sum(each, -1), (-1, 1 + WORDINGS)) for each in (right * weights, weights)
    )
    likelihood = ops.sum(totals[:, 0]) / ops.sum(lengths[:, 0])
    odds = ops.log_softmax(_USUAL_LENGTH * totals[:, 1:] / lengths[:, 1:])
    divergences = ops.sum(wanted * (ops.log(wanted + 1e-9) - odds), -1)
    return weight * ops.mean(divergences) - likelihood, ops.sum(divergences), ops.sum(wanted)


def train_ranking(
    network: Any, symbols: Symbols, recipe: "Recipe", options: "Ranking", run: Run
) -> None:
    training = recipe.training
    size = training.batch_size
    start, reader = (
        find_folder(recipe.start_from, "generator"),
        find_folder(options.reader, "reader"),
    )
    for helper in (start, reader):
        with terminal_progress() as progress:
            prepare_model(helper, progress)
    # Search sums a word's routes and places, so training must too.
    symbols = Symbols(symbols.vocabulary, recipe.copying.model_copy(update={"targets": "latent"}))
    most = 4 * size * (run.max_steps or options.answers)
    contests, dev = (
        _contests(symbols, recipe, options, run, split, min(count, most), (start, reader))
        for split, count in (("train", options.answers), ("dev", training.dev_examples))
    )
    dev.sort(key=Contest.size)
    sizes = list(map(Contest.size, contests))
    batcher = make_batcher(symbols, [one for contest in contests + dev for one in contest.lessons])
    before = read_card(start)
    course = Course(
        loss=partial(ranking_loss, network, options.weight),
        examples=len(contests),
        batches=lambda step: (
            ranking_batch(batcher, [contests[index] for index in indices])
            for indices in shuffled_batches(sizes, size, training.seed, step)
        ),
        dev_batches=[
            ranking_batch(batcher, dev[at : at + size]) for at in range(0, len(dev), size)
        ],
        card=Card(
            summary=recipe.summary,
            data=f"Ranked on {len(contests):,} answers in {run.data.name}. Before: {before.data}",
            licence=before.licence,
        ),
        keep_start=True,
    )
    fit(network, course, training, run)


def _contests(
    symbols: Symbols,
    recipe: "Recipe",
    options: "Ranking",
    run: Run,
    split: str,
    count: int,
    helpers: tuple[Path, Path],
) -> list[Contest]:
    examples = shuffled(load_split(run.data, split), recipe.training.seed)[:count]
    store = run.checkpoint / f"wordings-{split}.jsonl"
    collected = collect_wordings(examples, *helpers, options.beam_size, store)
    contests = [
        contest
        for example, wordings in zip(examples, collected, strict=True)
        for passage, question, _ in read_pairs([example], recipe.window)
        if (contest := make_contest(Source(symbols, passage), question, wordings, options))
    ]
    if not contests:
        raise InputError(
            "no_examples",
            f"The reader tells no {split} answer's wordings apart. Lower `least_gap`, or add data.",
        )
    logger.info("%s: the wordings differ for %d of %d answers", split, len(contests), len(examples))
    return contests
