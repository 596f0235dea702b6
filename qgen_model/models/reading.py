"""The reader's role: to answer a question from a document, and so to check the question."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from qgen_model.core.results import Generation
from qgen_model.models.catalog import find_model, load_model, portable
from qgen_model.models.system import Role
from qgen_model.text.bags import f1
from qgen_model.text.cleaning import clean
from qgen_model.text.sentences import Bounds

FOUND_F1 = 0.8
BEST_READER, SHIPPED_READER = "reader", "qanet"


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
    reader: str = ""
    """The name of the model that read."""

    @property
    def found(self) -> bool:
        """Whether they are nearly the same words. Pages, quizzes and the API all go by this."""
        return self.f1 >= FOUND_F1


class Reader(Protocol):
    """A model fills the role by giving `answer_all`. Many threads may use one at once."""

    folder: Path

    def __reduce__(self) -> tuple[Any, ...]:
        """As a generator does, it pickles as its name or folder."""
        return load_reader, (portable(self.folder),)

    def answer_all(self, cases: Sequence[tuple[str, str, Bounds | None]]) -> list[Reading]:
        """`answer` for each document, question and place."""

    def answer(self, document: str, question: str, near: Bounds | None = None) -> Reading:
        """The best answer in the document, or in the 300 words or so around `near`."""
        return self.answer_all([(document, question, near)])[0]

    def check(self, document: str, question: str, start: int, end: int) -> Check:
        """Whether the question leads back to `document[start:end]`, from the text around it."""
        return self.check_all([(document, question, start, end)])[0]

    def check_all(self, cases: Sequence[tuple[str, str, int, int]]) -> list[Check]:
        """`check` for each document, question, start and end."""
        readings = self.answer_all(
            [(text, asked, (start, end)) for text, asked, start, end in cases]
        )
        checks = []
        for reading, (document, _, start, end) in zip(readings, cases, strict=True):
            score = answer_f1(reading.text, document[start:end])
            checks.append(Check(reading, score, self.folder.name))
        return checks


READER = Role[Reader]("reader")


def ready_reader() -> str:
    """The best reader that needs no download."""
    return BEST_READER if find_model(BEST_READER).ready else SHIPPED_READER


def load_reader(model: str | Path = BEST_READER) -> Reader:
    """The reader of this name or in this folder, which must be ready. It needs no TensorFlow."""
    return load_model(model, READER)


def answer_f1(found: str, wanted: str) -> float:
    """SQuAD's F1, which ignores letter case, punctuation and articles."""
    found_words, wanted_words = _answer_words(found), _answer_words(wanted)
    if not found_words and not wanted_words:
        return float(found.strip().lower() == wanted.strip().lower())
    return f1(found_words, wanted_words)


def _answer_words(answer: str) -> list[str]:
    bare = clean(answer).text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(?:a|an|the)\b", " ", bare).split()


def rank_by_reader(
    reader: Reader, document: str, generation: Generation, among: int | None = None
) -> Generation:
    """The same generation, with those of its first wordings that lead to the answer first."""
    answer, questions = generation.answer, generation.questions
    checks = reader.check_all(
        [(document, one.text, answer.start, answer.end) for one in questions[:among]]
    )
    order = sorted(range(len(checks)), key=lambda index: -checks[index].f1)
    order += range(len(checks), len(questions))
    beam = generation.beam and [
        node
        if node.question is None
        else node.model_copy(update={"question": order.index(node.question)})
        for node in generation.beam
    ]
    ranked = [questions[index] for index in order]
    return generation.model_copy(update={"questions": ranked, "beam": beam})
