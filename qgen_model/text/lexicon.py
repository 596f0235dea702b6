"""What qgen knows about English words. `text.learn` derives the data from SQuAD."""

import bisect
import functools
import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ENGLISH_FILE = Path(__file__).with_name("english.json.gz")

QUESTION_WORDS = frozenset({"what", "who", "whom", "whose", "when", "where", "which", "why", "how"})
ARTICLES = frozenset({"a", "an", "the"})
_GLUE = """
    of in on at to for from by with as into about than and or but if that this these those
    is are was were be been being am do does did has have had can could will would should may
    might not n't 's it its they their them he his him she her we our you your there
"""
FUNCTION_WORDS = QUESTION_WORDS | ARTICLES | frozenset(_GLUE.split())


@functools.cache
def english() -> dict[str, Any]:
    """The word lists and Punkt's parameters."""
    data: dict[str, Any] = json.loads(gzip.decompress(ENGLISH_FILE.read_bytes()))
    return data


@functools.cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(english()[name])


def is_ordinary(word: str) -> bool:
    """Whether the word, in any case, is one that people also write in lower case: no name."""
    return word.lower() in _listed("ordinary")


def is_usually_lower(word: str) -> bool:
    """Whether the word has no capital in the middle of most sentences."""
    return is_ordinary(word) and word.lower() not in _listed("often_capitalised")


def is_abbreviation(word: str) -> bool:
    """Whether a full stop after this word belongs to it."""
    return word.lower() in _listed("abbreviations")


def starts_ordinary(letters: str) -> bool:
    """Whether some ordinary word, in lower case, starts with these letters."""
    ordered: list[str] = english()["ordinary"]
    place = bisect.bisect_left(ordered, letters)
    return place < len(ordered) and ordered[place].startswith(letters)


def question_word(words: Iterable[str]) -> str:
    """The first question word, wherever it stands, or else "other"."""
    return next((word for word in map(str.lower, words) if word in QUESTION_WORDS), "other")


def has_letter_or_digit(text: str) -> bool:
    return any(character.isalnum() for character in text)
