"""An Anki package, with one deck for each quiz. A note's fields are HTML."""

import html
import zlib
from collections.abc import Iterable
from typing import BinaryIO

import genanki

from qgen_model.quiz.exports import Format
from qgen_model.quiz.questions import Quiz, QuizQuestion

_NOTE_TYPE = genanki.Model(
    1_731_402_958,  # Anki knows a note type by this number: it must never change.
    "qgen question",
    fields=[{"name": name} for name in ("Question", "Choices", "Answer", "Source")],
    templates=[
        {
            "name": "Question",
            "qfmt": "{{Question}}{{Choices}}",
            "afmt": '{{FrontSide}}<hr id="answer"><b>{{Answer}}</b>'
            '<p class="source">{{Source}}</p>',
        }
    ],
    css=".card { font: 20px/1.5 sans-serif; max-width: 36em; margin: 1em auto; }"
    ".source { font-size: 0.8em; opacity: 0.75; }",
)


def write(quizzes: Iterable[Quiz], out: BinaryIO) -> None:
    decks = []
    for quiz in quizzes:
        deck = genanki.Deck(2**30 + zlib.crc32(quiz.title.encode()), quiz.title)
        for item in quiz.questions:
            deck.add_note(_note(item))
        decks.append(deck)
    genanki.Package(decks).write_to_file(out)


def _note(item: QuizQuestion) -> genanki.Note:
    choices = "".join(f"<li>{_field(choice)}</li>" for choice in item.choices)
    fields = [
        _field(item.question),
        choices and f'<ol type="A">{choices}</ol>',
        _field(item.answer),
        _field(item.source),
    ]
    # Importing the same question again updates its note, and keeps what was learned.
    return genanki.Note(_NOTE_TYPE, fields, guid=genanki.guid_for(item.question, item.source))


def _field(text: str) -> str:
    """Anki would take [sound:...] and [latex] for commands, and \\( for the start of a formula."""
    return html.escape(" ".join(text.split())).replace("[", "&#91;").replace("\\", "\\<wbr>")


FORMAT = Format("Anki", ".apkg", "application/octet-stream", write)
