"""The reader answers a question from a document, which shows whether the question is a good one."""

import itertools
import re
import string
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from qgen_model.evaluation.overlap import f1
from qgen_model.folder import PRETRAINED
from qgen_model.inference.excerpts import Excerpt, Excerpter
from qgen_model.inference.results import Generation
from qgen_model.text.cleaning import clean
from qgen_model.text.sentences import Bounds

MAX_ANSWER_PIECES = 30
_EXCERPTS_AT_ONCE = 256

SpanScorer = Callable[[Sequence[Sequence[int]]], list[np.ndarray]]
"""From inputs of any lengths to each one's start and end logits, [pieces, 2]."""


@dataclass(frozen=True)
class Reading:
    """The reader's answer, in whole words. It is empty only where the document has no words."""

    start: int
    end: int
    text: str
    confidence: float
    """The probability of this start times that of this end, within the excerpt that holds them."""


@dataclass(frozen=True)
class Check:
    """The reader's answer beside the one that the question was written for."""

    reading: Reading
    f1: float
    """SQuAD's F1 between the two, from 0 to 1."""
    found: bool
    """They are nearly the same words, or half the same words at the same place."""


class Reader:
    """Extractive question answering. Thread-safe."""

    def __init__(self, tokenizer_file: Path, scorer: SpanScorer) -> None:
        self._excerpter = Excerpter(tokenizer_file)
        self._scorer = scorer

    @classmethod
    def load(cls, folder: Path = PRETRAINED / "reader") -> "Reader":
        """The int8 reader, which must be prepared. It does not import TensorFlow."""
        from qgen_model.systems import reader

        return reader.load(folder)

    def answer(self, document: str, question: str, near: Bounds | None = None) -> Reading:
        """The best answer in the document, or in the 300 words or so around `near`."""
        return self._answer_all([(document, question, near)])[0]

    def check(self, document: str, question: str, start: int, end: int) -> Check:
        """Whether the question leads back to `document[start:end]`, from the text around it."""
        return self.check_all([(document, question, start, end)])[0]

    def check_all(self, cases: Sequence[tuple[str, str, int, int]]) -> list[Check]:
        """`check` for each document, question, start and end."""
        readings = self._answer_all(
            [(text, asked, (start, end)) for text, asked, start, end in cases]
        )
        checks = []
        for reading, (document, _, start, end) in zip(readings, cases, strict=True):
            score = answer_f1(reading.text, document[start:end])
            overlaps = reading.start < end and start < reading.end
            checks.append(Check(reading, score, found=score >= (0.5 if overlaps else 0.8)))
        return checks

    def _answer_all(self, cases: Sequence[tuple[str, str, Bounds | None]]) -> list[Reading]:
        best = [(-np.inf, Reading(0, 0, "", 0.0))] * len(cases)
        excerpts: Iterable[tuple[int, Excerpt]] = (
            (index, excerpt)
            for index, case in enumerate(cases)
            for excerpt in self._excerpter.cut(*case)
        )
        while batch := list(itertools.islice(excerpts, _EXCERPTS_AT_ONCE)):
            scored = self._scorer([excerpt.ids for _, excerpt in batch])
            for (index, excerpt), logits in zip(batch, scored, strict=True):
                candidate = _read(cases[index][0], excerpt, logits)
                best[index] = max(best[index], candidate, key=lambda pair: pair[0])
        return [reading for _, reading in best]


def _read(document: str, excerpt: Excerpt, logits: np.ndarray) -> tuple[float, Reading]:
    """The excerpt's answer and its score. Unlike probabilities, scores compare across excerpts."""
    logits = logits[excerpt.first : excerpt.first + len(excerpt.bounds)]
    first, last, score = best_span(logits)
    confidence = min(float(np.exp(score - np.logaddexp.reduce(logits).sum())), 1.0)
    start, end = int(excerpt.bounds[first, 0]), int(excerpt.bounds[last, 1])
    return score, Reading(start, end, document[start:end], confidence)


def best_span(logits: np.ndarray) -> tuple[int, int, float]:
    """From start and end logits [pieces, 2] to the answer's first and last piece, and its score."""
    scores = logits[:, :1] + logits[:, 1]
    allowed = np.triu(np.tri(len(logits), k=MAX_ANSWER_PIECES - 1, dtype=bool))
    first, last = divmod(int(np.where(allowed, scores, -np.inf).argmax()), len(logits))
    return first, last, float(scores[first, last])


def answer_f1(found: str, wanted: str) -> float:
    """SQuAD's F1, which ignores letter case, punctuation and articles."""
    found_words, wanted_words = _answer_words(found), _answer_words(wanted)
    if not found_words and not wanted_words:
        return float(found.strip().lower() == wanted.strip().lower())
    return f1(found_words, wanted_words)


def _answer_words(answer: str) -> list[str]:
    bare = clean(answer).text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(?:a|an|the)\b", " ", bare).split()


def rank_by_reader(reader: Reader, document: str, generation: Generation) -> Generation:
    """The same generation, with the wordings that lead the reader to the answer first."""
    answer, questions = generation.answer, generation.questions
    checks = reader.check_all([(document, one.text, answer.start, answer.end) for one in questions])
    order = sorted(range(len(questions)), key=lambda index: -checks[index].f1)
    beam = generation.beam and [
        node
        if node.question is None
        else node.model_copy(update={"question": order.index(node.question)})
        for node in generation.beam
    ]
    ranked = [questions[index] for index in order]
    return generation.model_copy(update={"questions": ranked, "beam": beam})
