"""The API's requests and replies. They give both the checks and the reference."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, field_validator, model_validator

from qgen_model.core.errors import InputError
from qgen_model.core.options import MAX_QUESTION_CHARACTERS, Options
from qgen_model.core.results import Notice
from qgen_model.models.reading import Reading
from qgen_model.text.selection import MAX_DOCUMENT_CHARACTERS, find_answer


class Selection(BaseModel):
    """A document and an answer in it, given either by its offsets or as text."""

    model_config = ConfigDict(extra="forbid")

    document: str = Field(
        description=f"English text, of at most {MAX_DOCUMENT_CHARACTERS:,} characters."
    )
    answer: str | None = Field(
        None, description="The answer as text: its first match, preferring an exact one."
    )
    answer_start: StrictInt | None = Field(
        None, ge=0, description="Where the answer starts, in code points."
    )
    answer_end: StrictInt | None = Field(None, ge=0, description="Where it ends, exclusive.")

    @model_validator(mode="before")
    @classmethod
    def _null_is_left_out(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if value is not None}

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        offsets = (self.answer_start is not None) + (self.answer_end is not None)
        if offsets == 1 or (offsets == 0 and self.answer is None):
            raise ValueError("Send either answer, or both answer_start and answer_end")
        return self

    def locate(self) -> tuple[int, int, list[Notice]]:
        """The answer's start and end, with any doubt about which match was meant."""
        if self.answer_start is None or self.answer_end is None:
            return find_answer(self.document, self.answer or "")
        if self.answer not in (None, self.document[self.answer_start : self.answer_end]):
            raise InputError(
                "answer_mismatch",
                "The answer is not the text at those offsets, which count code points. "
                "Send either answer, or answer_start and answer_end.",
            )
        return self.answer_start, self.answer_end, []


class ModelRequest(Options, Selection):
    """A selection, a model, and the options for its decoder."""

    model: str | None = Field(
        None, max_length=200, description="A name from `/api/models`; the default if left out."
    )

    def options(self) -> dict[str, Any]:
        """The options that were sent, as keywords for `generate` or `score`."""
        return {
            name: getattr(self, name) for name in self.model_fields_set & set(Options.model_fields)
        }


class GenerateRequest(ModelRequest):
    """What to ask about."""

    rerank: bool = Field(
        False, description="Rank the wordings by how well the reader finds the answer from them."
    )


class QuestionField(BaseModel):
    """A question about the selection."""

    question: str = Field(
        min_length=1, max_length=MAX_QUESTION_CHARACTERS, description="The question, as typed."
    )

    @field_validator("question")
    @classmethod
    def _has_words(cls, question: str) -> str:
        if question.isspace():
            raise ValueError("Type a question: it is blank")
        return question


class ScoreRequest(QuestionField, ModelRequest):
    """A question for a model to score."""


class Verdict(BaseModel):
    """The reader's answer to a question, beside the selected one."""

    model_config = ConfigDict(from_attributes=True)

    reading: Reading
    f1: float = Field(description="SQuAD's F1 between the two, from 0 to 1.")
    found: bool = Field(description="Whether the reader found the selected answer.")
    reader: str = Field(description="Which model read: `reader`, or `qanet` until that is ready.")


class Health(BaseModel):
    """The server can answer."""

    status: Literal["ok"]
    model: str = Field(description="The default model.")


class CheckRequest(QuestionField, Selection):
    """A question for the reader to answer."""
