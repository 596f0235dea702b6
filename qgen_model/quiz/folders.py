"""Quizzes for every document in a folder, with a journal that lets a stopped run go on."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from qgen_model.data.files import append_file
from qgen_model.quiz.questions import Quiz
from qgen_model.text.files import SUFFIXES


def find_documents(folder: Path) -> list[Path]:
    """The files that qgen can read, at any depth, but not hidden ones or Word's lock files."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
    )


class _Entry(BaseModel):
    key: str
    quiz: Quiz


class Journal:
    """A line of JSON for each finished document. Only the lines' places are held in memory."""

    def __init__(self, path: Path, settings: str) -> None:
        self._path = path
        self._settings = settings
        path.touch()
        self._places = dict(self._entries())

    def quiz(self, make: Callable[[str, str], Quiz], title: str, document: str) -> Quiz:
        """The quiz that was made from this text with these settings, or else a new one."""
        key = hashlib.sha256(f"{self._settings}\0{title}\0{document}".encode()).hexdigest()
        if key in self._places:
            with self._path.open("rb") as file:
                file.seek(self._places[key])
                return _Entry.model_validate_json(file.readline()).quiz
        quiz = make(title, document)
        # The line end comes first, in case a kill left half a line.
        append_file(self._path, b"\n" + _Entry(key=key, quiz=quiz).model_dump_json().encode())
        return quiz

    def _entries(self) -> Iterator[tuple[str, int]]:
        place = 0
        with self._path.open("rb") as file:
            for line in file:
                with suppress(ValidationError):
                    yield _Entry.model_validate_json(line).key, place
                place += len(line)
