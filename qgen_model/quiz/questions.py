"""A quiz and its questions, as plain data. A question carries its own paragraph."""

import hashlib
import random
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from qgen_model.core.options import Window
from qgen_model.core.results import Span
from qgen_model.quiz import Kind
from qgen_model.text.cleaning import clean
from qgen_model.text.layout import on_one_line
from qgen_model.text.selection import select
from qgen_model.text.stems import content_words
from qgen_model.text.window import cut_passage

MAX_WRONG_ANSWERS = 3
FEWEST_PAIRS, MOST_PAIRS = 3, 5
BLANK = "_____"
LETTERS = "ABCDE"
TRUE, FALSE = "True", "False"


class Pair(BaseModel):
    """A term and its definition."""

    term: str
    definition: str
    source: str = Field(description="The sentence that they came from.")
    place: int = Field(description="Where the term stands in the quiz's document.")


class QuizQuestion(BaseModel):
    """One item, with where it came from."""

    kind: Kind = Field("short", description="A question is a `choice` if it has wrong answers.")
    question: str = Field(description="The question, the sentence with its blank, or the claim.")
    answer: str = Field(description="The text of `span`, unless the user has reworded it.")
    other_answers: list[str] = Field([], description="The document's other names for the answer.")
    in_own_words: bool = Field(False, description="The answer is a clause, which a person marks.")
    wrong_answers: list[str] = Field([], description="Empty for an open-ended question.")
    correction: str | None = Field(None, description="What is true, for a claim that is false.")
    pairs: list[Pair] = Field([], description="What a `matching` item matches.")
    context: str = Field(description="The paragraph that the question was written from.")
    span: Span = Field(description="The answer's place in `context`.")
    sentence: Span = Field(description="The source sentence's place in `context`.")
    offset: int = Field(0, description="Where `context` starts in the quiz's document.")
    model: str = Field(description="The model that wrote it. Empty where a rule reworded the text.")
    found: bool | None = Field(
        None, description="Whether the reader finds the answer. Null where it has not checked."
    )
    reading: str | None = Field(None, description="The reader's own answer.")
    reader: str | None = Field(None, description="The model that checked it, if that is known.")
    score: float | None = Field(None, description="From 0 to 1, for ranking: higher is better.")
    first_wording: tuple[str, str] | None = Field(
        None, description="Its question and source before any edit, by which Anki knows it."
    )

    @model_validator(mode="after")
    def _settle_kind(self) -> Self:
        if self.is_question:
            self.kind = "choice" if self.wrong_answers else "short"
        return self

    def __repr_args__(self) -> Any:
        return [(name, getattr(self, name)) for name in ("kind", "question", "answer", "found")]

    def changed(self, **fields: object) -> Self:
        """A copy that is still known as the same item."""
        kept = {"first_wording": self.first_wording or (self.question, self.source)}
        return self.model_validate(dict(self) | kept | fields)

    @property
    def is_question(self) -> bool:
        """Whether a generator can word it, and the reader answer it."""
        return self.kind in ("short", "choice")

    @property
    def marked(self) -> str:
        """The text of `span`."""
        return on_one_line(self.context[self.span.start : self.span.end])

    @property
    def is_located(self) -> bool:
        """False where the user has typed an answer that `span` does not hold."""
        has_own_answer = self.kind in ("true-false", "matching")
        marked, answer = (clean(text).text.casefold() for text in (self.marked, self.answer))
        return has_own_answer or marked == answer

    @property
    def subjects(self) -> list[str]:
        """The terms or answers that it is about."""
        own = self.marked if self.kind == "true-false" else self.answer
        return [pair.term for pair in self.pairs] or [own, *self.other_answers]

    @property
    def explanation(self) -> str:
        """What a student is shown after answering: never a source that gives another answer."""
        is_reworded = content_words(self.answer) & content_words(self.marked)
        if self.pairs or not (self.is_located or is_reworded):
            return ""
        if self.kind == "true-false" and self.answer == FALSE:
            return self.correction or ""
        return self.source

    @property
    def feedback(self) -> str:
        """The explanation, after the answer where no machine can mark it."""
        is_open = self.in_own_words and not self.choices
        return f"Answer: {self.answer}. {self.explanation}".strip() if is_open else self.explanation

    @property
    def source(self) -> str:
        """The source sentence."""
        return on_one_line(self.context[self.sentence.start : self.sentence.end])

    @property
    def place(self) -> int:
        """Where the answer starts in the document."""
        return self.offset + self.span.start

    @property
    def choices(self) -> list[str]:
        """The right and wrong answers, shuffled the same way on every page and in every export."""
        if self.kind == "true-false":
            return [TRUE, FALSE]
        choices = [self.answer, *self.wrong_answers] if self.wrong_answers else []
        self._shuffler.shuffle(choices)
        return choices

    @property
    def definitions(self) -> list[str]:
        """Those of the pairs, shuffled likewise, and never in the order of their terms."""
        ordered = [pair.definition for pair in self.pairs]
        shuffled = self._shuffler.sample(ordered, len(ordered))
        return shuffled[1:] + shuffled[:1] if shuffled == ordered else shuffled

    @property
    def key(self) -> str:
        """The answer as a printed key gives it, with its letters."""
        if self.pairs:
            letters = (LETTERS[self.definitions.index(pair.definition)] for pair in self.pairs)
            return ", ".join(f"{p.term}: {at}" for p, at in zip(self.pairs, letters, strict=True))
        if self.wrong_answers:
            return f"{LETTERS[self.choices.index(self.answer)]}. {self.answer}"
        return self.answer

    @property
    def _shuffler(self) -> random.Random:
        return random.Random(f"{self.span.start} {self.context}")

    @classmethod
    def about(cls, document: str, start: int, end: int, question: str, model: str) -> Self:
        """A question about a selection, which grows to whole words, with its paragraph cut out."""
        paragraph, answer, _ = select(document, start, end, Window(before=None, after=None))
        offset = paragraph.words[0].start
        sentence = cut_passage(document, start, end, Window()).words
        context = document[offset : paragraph.words[-1].end]
        return cls(
            question=question,
            answer=on_one_line(answer.text),
            context=context,
            span=Span(start=answer.start - offset, end=answer.end - offset),
            sentence=Span(
                start=max(sentence[0].start - offset, 0),
                end=min(sentence[-1].end - offset, len(context)),
            ),
            offset=offset,
            model=model,
        )


class Quiz(BaseModel):
    """The questions from one document."""

    title: str
    questions: list[QuizQuestion]
    mark: str = Field("", description="Tells its document from others of the same title.")


def mark_of(identity: str) -> str:
    return hashlib.sha256(identity.encode()).hexdigest()[:4]


def matched(pairs: list[Pair]) -> str:
    """The answer of a `matching` item."""
    return "; ".join(f"{pair.term}: {pair.definition}" for pair in pairs)
