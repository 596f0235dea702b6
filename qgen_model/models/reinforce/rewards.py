"""What a question can be rewarded for (the thesis, sections 5.1 and 5.3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from qgen_model.core.progress import terminal_progress
from qgen_model.layers.compiled import STATIC_SHAPES
from qgen_model.models.catalog import prepare_model
from qgen_model.models.discriminator.scoring import Case
from qgen_model.models.language_model.scoring import LanguageModel
from qgen_model.models.reader.system import load_float
from qgen_model.models.reading import load_reader
from qgen_model.models.recipes import recipe_of

Score = Callable[[Sequence[Case]], np.ndarray]
"""A number for each question. Higher is better."""

_LEAST_DEVIATION = 1e-3
_MOST_DEVIATIONS = 5  # Perplexity has a long tail, and one sample must not outweigh its batch.


class RunningStatistics:
    """The mean and deviation of all values so far: equation 5.1's μ and σ.

    `numpy` and `assign` let a checkpoint hold it as it holds a variable.
    """

    def __init__(self) -> None:
        self.count = self.mean = self.variance = 0.0

    def update(self, values: np.ndarray) -> None:
        if not len(values):
            return
        self.count += len(values)
        share, shift = len(values) / self.count, float(values.mean()) - self.mean
        self.mean += share * shift
        self.variance = (1 - share) * (self.variance + share * shift**2)
        self.variance += share * float(values.var())

    def whiten(self, values: np.ndarray) -> np.ndarray:
        deviations = (values - self.mean) / max(self.variance**0.5, _LEAST_DEVIATION)
        return np.asarray(np.clip(deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS))

    def numpy(self) -> np.ndarray:
        return np.array([self.count, self.mean, self.variance])

    def assign(self, stored: np.ndarray) -> None:
        self.count, self.mean, self.variance = stored.tolist()


@dataclass(frozen=True)
class Reward:
    name: str
    weight: float
    score: Score
    dev_score: Score | None = None
    """For a reward that changes during training: one that does not, so that checks compare."""
    running: RunningStatistics = field(default_factory=RunningStatistics)
    at_start: RunningStatistics = field(default_factory=RunningStatistics)
    """Of the untuned model's dev questions."""


def negative_perplexity(folder: Path) -> Score:
    """Fluency (section 5.1.1)."""
    model = LanguageModel.load(folder)
    return lambda cases: -model.perplexities([question for _, question in cases])


def reader_f1(folder: Path) -> Score:
    """Answerability (section 5.1.2): the F1 of the reader's answer against the wanted one."""
    if STATIC_SHAPES and recipe_of(folder).system == "reader":
        reader = load_float(folder)
    else:
        with terminal_progress() as progress:
            prepare_model(folder, progress)
        reader = load_reader(folder)

    def score(cases: Sequence[Case]) -> np.ndarray:
        asked = [(one.context, text, one.answer_start, one.answer_end) for one, text in cases]
        return np.array([check.f1 for check in reader.check_all(asked)])

    return score
