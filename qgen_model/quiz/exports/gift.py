"""Moodle's GIFT, by the rules of its importer (question/format/gift/format.php)."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from qgen_model.quiz.exports import Format
from qgen_model.quiz.moodle import accepted_answers, named_questions
from qgen_model.quiz.questions import Quiz, QuizQuestion


def write(quizzes: Iterable[Quiz], out: BinaryIO) -> None:
    for name, item in named_questions(quizzes):
        lines = [
            f"::{_escape(name)}::[plain]{_escape(item.question)} {{",
            *_answers(item),
            f"####{_text(item.source)}",
        ]
        out.write(("\n\t".join(lines) + "\n}\n\n").encode())


def _answers(item: QuizQuestion) -> list[str]:
    if item.choices:
        return [("=" if choice == item.answer else "~") + _text(choice) for choice in item.choices]
    # An arrow has no escape and would make this a matching question; the wildcard parts it.
    return ["=" + _text(answer.replace("->", "-*>")) for answer in accepted_answers(item)]


def _text(text: str) -> str:
    """At the start, % would open a weight and [ the name of a text format."""
    return ("[plain]" if text.startswith(("%", "[")) else "") + _escape(text)


def _escape(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", " ".join(text.split()))


FORMAT = Format("Moodle GIFT", ".gift.txt", "text/plain", write)
