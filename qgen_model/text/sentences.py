"""Paragraphs and sentences, by the layout of the lines and by NLTK's Punkt."""

import functools
import itertools
import re

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from qgen_model.text.cleaning import clean
from qgen_model.text.layout import starts_list_item
from qgen_model.text.lexicon import FUNCTION_WORDS, english, is_usually_lower

Bounds = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LONGEST_HEADING = 60


@functools.cache
def _punkt() -> PunktSentenceTokenizer:
    parameters = PunktParameters()
    parameters.abbrev_types = set(english()["abbreviations"])
    parameters.sent_starters = set(english()["sentence_starters"])
    parameters.ortho_context.update(english()["orthography"])
    return PunktSentenceTokenizer(parameters)


def split_sentences(document: str) -> list[Bounds]:
    """The start and end of each sentence in the document."""
    cleaned = clean(document)
    return [
        (cleaned.starts[start], cleaned.ends[end - 1])
        for paragraph in split_paragraphs(cleaned.text)
        for start, end in paragraph
    ]


def split_paragraphs(text: str) -> list[list[Bounds]]:
    """The sentences of each paragraph of a cleaned text."""
    lines = list(_LINE.finditer(text))
    if not lines:
        return []
    paragraphs: list[list[Bounds]] = [[]]
    start = lines[0].start()
    for line, following in itertools.pairwise(lines):
        blank = text.count("\n", line.end(), following.start()) > 1
        new_paragraph = blank and not _runs_on(line[0], following[0])
        alone = line.start() == start
        if (
            new_paragraph
            or starts_list_item(following[0])
            or (alone and _is_heading(line[0], following[0]))
        ):
            paragraphs[-1] += _sentences(text, start, line.end())
            start = following.start()
        if new_paragraph:
            paragraphs.append([])
    paragraphs[-1] += _sentences(text, start, lines[-1].end())
    return paragraphs


def _sentences(text: str, start: int, end: int) -> list[Bounds]:
    # Punkt treats the start of a line specially, and a hard wrap must change nothing.
    block = text[start:end].replace("\n", " ")
    return [(start + first, start + last) for first, last in _punkt().span_tokenize(block)]


def _runs_on(line: str, following: str) -> bool:
    """Whether a sentence goes on across a blank line, as it does across a page break."""
    return (line[-1].isalnum() or line[-1] == ",") and following[0].islower() and line[0] != "#"


def _is_heading(line: str, following: str) -> bool:
    """Whether a line is too short to have been wrapped, and a new sentence follows it."""
    if line.startswith("#"):
        return True
    opening = following.split()[0].rstrip(",")
    return (
        len(line) <= min(_LONGEST_HEADING, len(following) // 2)
        and line[-1].isalnum()
        and line.split()[-1].lower() not in FUNCTION_WORDS
        and opening.istitle()
        and is_usually_lower(opening)
    )
