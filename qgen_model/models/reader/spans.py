"""The best span of a document, from start and end logits for each of its excerpts."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from qgen_model.models.reader.excerpts import Excerpt, Excerpter
from qgen_model.models.reading import Reader, Reading
from qgen_model.text.sentences import Bounds

MAX_ANSWER_PIECES = 30
NO_READING = -np.inf, Reading(0, 0, "", 0.0)
_EXCERPTS_AT_ONCE = 256

SpanLogits = Callable[[Sequence[Sequence[int]]], list[np.ndarray]]
"""From inputs of any lengths to each one's start and end logits, [pieces, 2]."""


class SpanReader(Reader):
    """Extractive question answering. Thread-safe."""

    def __init__(self, folder: Path, tokenizer_file: Path, scorer: SpanLogits) -> None:
        self.folder = folder
        self._excerpter = Excerpter(tokenizer_file)
        self._scorer = scorer

    def answer_all(self, cases: Sequence[tuple[str, str, Bounds | None]]) -> list[Reading]:
        best = [NO_READING] * len(cases)
        excerpts: Iterable[tuple[int, Excerpt]] = (
            (index, excerpt)
            for index, case in enumerate(cases)
            for excerpt in self._excerpter.cut(*case)
        )
        while batch := list(itertools.islice(excerpts, _EXCERPTS_AT_ONCE)):
            scored = self._scorer([excerpt.ids for _, excerpt in batch])
            for (index, excerpt), logits in zip(batch, scored, strict=True):
                own = logits[excerpt.first : excerpt.first + len(excerpt.bounds)]
                candidate = read_span(cases[index][0], excerpt.bounds, own)
                best[index] = max(best[index], candidate, key=lambda pair: pair[0])
        return [reading for _, reading in best]


def read_span(document: str, bounds: np.ndarray, logits: np.ndarray) -> tuple[float, Reading]:
    """An excerpt's score and answer. Unlike probabilities, scores compare across excerpts."""
    first, last, score = best_span(logits)
    confidence = min(float(np.exp(score - np.logaddexp.reduce(logits).sum())), 1.0)
    start, end = int(bounds[first, 0]), int(bounds[last, 1])
    return score, Reading(start, end, document[start:end], confidence)


def best_span(logits: np.ndarray) -> tuple[int, int, float]:
    """From start and end logits [pieces, 2] to the answer's first and last piece, and its score."""
    scores = logits[:, :1] + logits[:, 1]
    allowed = np.triu(np.tri(len(logits), k=MAX_ANSWER_PIECES - 1, dtype=bool))
    first, last = divmod(int(np.where(allowed, scores, -np.inf).argmax()), len(logits))
    return first, last, float(scores[first, last])
