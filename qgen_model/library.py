"""What the library offers beside the generator: from a file to a quiz, checks and scores."""

import functools
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, InstanceOf, PrivateAttr, ValidationError

from qgen_model.core import places
from qgen_model.core.arguments import checked
from qgen_model.core.errors import InputError, ModelError
from qgen_model.core.files import storable
from qgen_model.core.options import MAX_QUESTION_CHARACTERS, Window
from qgen_model.core.progress import Progress, ignore
from qgen_model.core.threads import one_blas_thread
from qgen_model.corpus import ROW_FORMATS
from qgen_model.corpus.making import QuizWorker
from qgen_model.corpus.outputs import find_output
from qgen_model.corpus.sources import Source
from qgen_model.documents.assembly import too_long
from qgen_model.documents.document import Document, text_of
from qgen_model.documents.files import MAX_BOOK_CHARACTERS, load_document
from qgen_model.documents.plain import describe
from qgen_model.generator import QuestionGenerator
from qgen_model.models.catalog import locate_model, name_or_folder, prepare_model
from qgen_model.models.reading import (
    BEST_READER,
    SHIPPED_READER,
    Check,
    Reader,
    load_reader,
    ready_reader,
)
from qgen_model.quiz import DEFAULT_COUNT, MAX_COUNT, questions
from qgen_model.quiz.exports import format_names
from qgen_model.quiz.passages import require_prose, title_of
from qgen_model.quiz.plan import Plan, parse_kinds
from qgen_model.quiz.suggestions import Suggestion, suggest_in
from qgen_model.quiz.writer import QuestionWriter
from qgen_model.text.selection import place_answer, select

Model = InstanceOf[QuestionGenerator] | str | Path
Predictions = str | Path | Mapping[Any, str] | Sequence[str]


class Quiz(questions.Quiz):
    """A document's items, in its order."""

    _document: Document = PrivateAttr(Document(text=""))

    def __repr_args__(self) -> Any:
        shown = [item.question for item in self.questions[:3]]
        return [("title", self.title), ("count", len(self.questions)), ("first", shown)]

    @checked
    def export(self, path: str | Path, format: str) -> list[str]:
        """Write it in a format of `qgen quiz`. It gives a line for each item that is left out."""
        if format not in (names := [*format_names(), *ROW_FORMATS]):
            raise InputError("bad_argument", f"The format must be one of {', '.join(names)}.")
        output = find_output(format)
        output.write_whole(Source(self.title, self._document), self, Path(path))
        return [
            f"{output.label} leaves out item {number}: {reason}."
            for number, item in enumerate(self.questions, 1)
            if (reason := output.objection(item))
        ]


@checked
def read_document(path: str | Path) -> Document:
    """The text and structure of a file, whose name's ending gives its format."""
    return load_document(Path(path))


@checked
def suggest_answers(document: str | Document) -> list[Suggestion]:
    """The spans that people would ask about, in order. None overlaps another."""
    whole, answers = _described(document), []
    start: int | None = 0
    with one_blas_thread():
        while start is not None:
            found = suggest_in(whole, start)
            answers += found.answers
            start = found.next
    return answers


@checked
def make_quiz(
    document: str | Document,
    count: Annotated[int, Field(ge=1, le=MAX_COUNT)] = DEFAULT_COUNT,
    model: Model = "ace",
    *,
    kinds: str = "",
    terms: Sequence[str] = (),
    pages: str = "",
    title: str = "",
    download: bool = False,
    progress: Progress | None = None,
) -> Quiz:
    """Up to `count` items. The reader checks them if it is here or with `download`, else QANet."""
    whole, progress = _described(document), progress or ignore
    try:
        plan = Plan(kinds=parse_kinds(kinds), terms=list(terms), pages=pages)
    except ValidationError as error:
        problem = error.errors()[0]
        message = f"The argument {problem['loc'][0]} of make_quiz: {problem['msg']}."
        raise InputError("bad_argument", message) from None
    require_prose(whole, plan.scope)
    generator = _generator(model, download, progress)
    try:
        reader = _reader(None, download, progress)
    except ModelError as error:
        warnings.warn(
            f"QANet will check the questions in the reader's place. {error}", stacklevel=1
        )
        reader = _reader(SHIPPED_READER, download, progress)
    source = Source(storable(title) or title_of(whole) or "Quiz", whole)
    with one_blas_thread():
        made, notes = QuizWorker(QuestionWriter(generator, reader), count, plan).make(
            source, progress
        )
    for note in notes:
        warnings.warn(note, stacklevel=1)
    quiz = Quiz(**dict(made))
    quiz._document = whole
    return quiz


@checked
def check_question(
    document: str | Document,
    question: Annotated[str, Field(pattern=r"\S", max_length=MAX_QUESTION_CHARACTERS)],
    start: int | None = None,
    end: int | None = None,
    *,
    answer: str | None = None,
    reader: str | Path | None = None,
    download: bool = False,
    progress: Progress | None = None,
) -> Check:
    """Whether the reader, given the question, comes back to the answer."""
    text = text_of(document)
    start, end, _ = place_answer(text, start, end, answer)
    _, whole, _ = select(text, start, end, Window())
    loaded = _reader(reader, download, progress or ignore)
    with one_blas_thread():
        return loaded.check(storable(text), question, whole.start, whole.end)


@checked
def evaluate(
    data: str | Path | Sequence[Mapping[str, Any]],
    predictions: Predictions,
    metrics: str = "default",
    *,
    model: Model | None = None,
    against: Predictions | None = None,
    download: bool = False,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """What `qgen evaluate --json` prints, with its `warnings`. Each input is a file or its data."""
    from qgen_model.evaluation.assessment import assess  # NLTK's import is slow.
    from qgen_model.evaluation.metrics import parse_names
    from qgen_model.evaluation.scores import prepare_judges

    names, progress = parse_names(metrics), progress or ignore
    if download:
        prepare_judges(names, progress)
    generator = None if model is None else _generator(model, download, progress)
    other = None if against is None else _given(against)
    found = assess(_given(data), _given(predictions), names, generator, other)
    return found.as_json() | {"warnings": found.warnings}


def _given(value: Any) -> Path | dict[Any, Any] | list[Any]:
    if isinstance(value, str | Path):
        return Path(value)
    return dict(value) if isinstance(value, Mapping) else list(value)


def _described(document: str | Document) -> Document:
    """A string stays as it is, so that offsets count in it."""
    if len(text_of(document)) > MAX_BOOK_CHARACTERS:
        raise too_long(MAX_BOOK_CHARACTERS)
    return describe(storable(document)) if isinstance(document, str) else document


def _generator(model: Model, download: bool, progress: Progress) -> QuestionGenerator:
    if isinstance(model, QuestionGenerator):
        return model
    return QuestionGenerator.load(model, download=download, progress=progress)


def _reader(model: str | Path | None, download: bool, progress: Progress) -> Reader:
    if model is None:
        model = BEST_READER if download else ready_reader()
    folder = locate_model(name_or_folder(model)).folder
    if download:
        prepare_model(folder, progress)
    return _kept_reader(folder, places.cache())


@functools.lru_cache(maxsize=1)
def _kept_reader(folder: Path, cache: Path) -> Reader:
    return load_reader(folder)
