"""The library's front door: load a model, and ask it for questions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, Self

from pydantic import ValidationError

from qgen_model.errors import InputError, ModelError
from qgen_model.folder import Card, read_recipe
from qgen_model.inference.catalog import describe_model, find_model
from qgen_model.inference.options import MAX_QUESTION_CHARACTERS, Options
from qgen_model.inference.results import Answer, Generation, Notice, Span, Written
from qgen_model.systems import find_system
from qgen_model.text.selection import select
from qgen_model.text.window import Passage, Window
from qgen_model.text.words import question_words


class Writer(Protocol):
    """What a generator's system loads."""

    defaults: Options

    def write(self, passage: Passage, options: Options) -> Written: ...

    def score(self, passage: Passage, words: Sequence[str], options: Options) -> Written: ...


class QuestionGenerator:
    """A loaded model. Many threads may use one at once."""

    def __init__(self, name: str, card: Card, folder: Path, writer: Writer) -> None:
        self.name, self.card, self.folder = name, card, folder
        self.defaults = writer.defaults
        self._writer = writer

    @classmethod
    def load(cls, model: str | Path = "ace") -> Self:
        """Load an installed model by its name, or any model from a `Path` to its folder."""
        info = describe_model(model.resolve()) if isinstance(model, Path) else find_model(model)
        if info.role != "generator":
            raise ModelError("not_a_generator", f"The model {info.name} does not write questions.")
        writer = find_system(read_recipe(info.folder).system).load(info.folder)
        return cls(info.name, info.card, info.folder, writer)

    def generate(self, document: str, start: int, end: int, **options: Any) -> Generation:
        """Questions whose answer is `document[start:end]`. `Options` lists the options."""
        checked = _check(options)
        passage, answer, warnings = select(document, start, end, self._window(checked))
        return self._reply(self._writer.write(passage, checked), answer, warnings)

    def score(
        self, document: str, start: int, end: int, question: str, **options: Any
    ) -> Generation:
        """The model's figures for a question that is given, by teacher forcing."""
        checked = _check(options)
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise InputError(
                "question_too_long",
                f"Shorten the question to at most {MAX_QUESTION_CHARACTERS} characters.",
            )
        if not (words := question_words(question)):
            raise InputError("empty_question", "Type the question to score: it is empty.")
        passage, answer, warnings = select(document, start, end, self._window(checked))
        return self._reply(self._writer.score(passage, words, checked), answer, warnings)

    def _window(self, options: Options) -> Window:
        """The model's own window, with the parts that the caller gave laid over it."""
        given = options.window.model_dump(exclude_unset=True) if options.window else {}
        return (self.defaults.window or Window()).model_copy(update=given)

    def _reply(self, written: Written, answer: Answer, warnings: list[Notice]) -> Generation:
        return Generation(
            model=self.name,
            answer=answer,
            source=[Span(start=word.start, end=word.end) for word in written.passage.words],
            questions=written.questions,
            warnings=warnings,
            beam=written.beam,
        )


def _check(options: dict[str, Any]) -> Options:
    try:
        return Options(**options)
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        raise InputError("bad_option", f"The option {name}: {problem['msg']}.") from error
