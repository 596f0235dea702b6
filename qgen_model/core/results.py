"""What a model returns: questions with their trace, as plain data that is valid JSON.

Offsets count code points in the document as it was given, and `end` is exclusive.
"""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, PrivateAttr

from qgen_model.core import display
from qgen_model.core.files import storable


class Span(BaseModel):
    """A stretch of the document."""

    start: int
    end: int


class Answer(Span):
    """The answer that was asked about: the selection, grown to whole words."""

    text: str


class Notice(BaseModel):
    """Something about the input that may spoil the result."""

    code: str
    message: str


class Alternative(BaseModel):
    """Another word that the model considered at a step."""

    text: str
    prob: float = Field(description="Its probability; for a sub-word model, its first piece's.")
    copy_share: float = Field(description="The part of `prob` that came through the pointer.")


class Token(BaseModel):
    """One word or punctuation mark of a question, with the decoder's figures for it."""

    text: str
    prob: float | None = Field(
        None, description="The probability over both routes; 0 if the model cannot write it."
    )
    switch: float | None = Field(None, description="The probability of copying anything here.")
    copy_share: float | None = Field(
        None, description="The part of `prob` that came through the pointer."
    )
    copied_from: int | None = Field(
        None, description="The index in `source` that gave most, if `copy_share` is above 0.5."
    )
    copy_only: bool = Field(False, description="This word could not be generated here.")
    copy_reason: Literal["spelling", "rule"] | None = Field(
        None,
        description="Why not: the shortlist cannot spell it, or the recipe's rule sends it through "
        "the pointer.",
    )
    switch_without_rule: float | None = Field(
        None, description="What `switch` would be without that rule, where it is the reason."
    )
    attention: list[float] | None = Field(None, description="A weight per source word; sum 1.")
    attention_outside: float | None = Field(
        None, description="The share of attention that fell on the prompt, for a prompted model."
    )
    pointer: list[float] | None = Field(None, description="A weight per source word; sum 1.")
    alternatives: list[Alternative] = []


class Question(BaseModel):
    """One wording."""

    text: str
    log_prob: float | None = Field(
        description="Of the question and its end, before any length penalty. Null where the "
        "model gives no probabilities, or cannot write one of the words."
    )
    tokens: list[Token]
    similar: bool = Field(
        False, description="It differs by one word from another wording. Such wordings come last."
    )

    def __repr_args__(self) -> Any:
        return [("text", self.text), ("log_prob", self.log_prob)]


class BeamNode(BaseModel):
    """A candidate that search looked at. For a sub-word model, nodes are pieces."""

    id: int
    parent: int | None = Field(description="Null at the first step.")
    step: int
    text: str = Field(description="Empty for the end of the question.")
    starts_word: bool
    piece: str | None = Field(
        None, description="Its name in the option `pieces`. Null in a prefix and at the end."
    )
    whole: bool = Field(True, description="Whether the pieces so far end in a word.")
    prob: float
    log_prob: float = Field(description="The sum along the path, leaving out a forced prefix.")
    focus_cost: float = Field(
        description="What search takes off `log_prob` for words beside the answer that are lacking."
    )
    vagueness_cost: float = Field(
        0,
        description="What it takes off for a pronoun that refers to nothing, or no question word.",
    )
    copy_share: float
    fate: Literal["kept", "pruned", "banned", "finished"]
    reason: str | None = Field(None, description="Why search banned it.")
    question: int | None = Field(None, description="The index in `questions` that ends here.")


@dataclass(frozen=True)
class _Excerpt:
    """The source's text, and where it starts. It is in no JSON, so it is no part of equality."""

    text: str = field(compare=False, default="")
    start: int = field(compare=False, default=0)


class Generation(BaseModel):
    """The questions for one answer, best first."""

    model: str
    answer: Answer
    source: list[Span] = Field(description="The words that the model read, in order.")
    questions: list[Question]
    warnings: list[Notice] = []
    beam: list[BeamNode] | None = Field(None, description="The search's tree, when asked for.")
    _excerpt: _Excerpt = PrivateAttr(_Excerpt())

    def _of(self, document: str) -> Self:
        """Keep the words that were read, for a notebook to show."""
        start, end = self.source[0].start, self.source[-1].end
        self._excerpt = _Excerpt(document[start:end], start)
        return self

    def __repr_args__(self) -> Any:
        shown: list[tuple[str, Any]] = [("model", self.model), ("answer", self.answer.text)]
        shown.append(("questions", [question.text for question in self.questions]))
        return shown + [("warnings", [each.code for each in self.warnings])] * bool(self.warnings)

    def _repr_html_(self) -> str:
        """The best question, over the words that were read."""
        best = self.questions[0] if self.questions else Question(text="", log_prob=0, tokens=[])
        text, origin = storable(self._excerpt.text), self._excerpt.start
        weights = [token.attention for token in best.tokens if token.attention]
        source, done = [], 0
        for index, span in enumerate(self.source if text else []):
            gap = text[done : span.start - origin]
            done = span.end - origin
            source.append(
                display.Read(
                    before=" … " if gap.strip() else " " * bool(gap),
                    text=text[span.start - origin : done],
                    is_answer=self.answer.start <= span.start < self.answer.end,
                    attention=max((row[index] for row in weights), default=0),
                )
            )
        words = [display.Written(each.text, each.prob, each.copied_from) for each in best.tokens]
        notes = [self.model, *(warning.message for warning in self.warnings)]
        return display.trace_html(best.text, words, source, notes)


class Influence(BaseModel):
    """A given question's figures, for each of its words, while one source word is hidden."""

    place: int | None = Field(description="The hidden word's index in `source`; null for none.")
    probs: list[float]
    switches: list[float]


class Attention(BaseModel):
    """The attention of one layer or head, for each word of a given question."""

    weights: list[list[float]] = Field(description="A weight per source word; sum 1.")
    outside: list[float | None] = Field(description="The share that fell on the prompt.")


class Layers(BaseModel):
    """The attentions that a model has. They count from 0."""

    layers: int
    heads: int
    shown: int = Field(description="The layer whose mean over heads is a token's `attention`.")
