"""Cutting a document into the excerpts that the reader can take at once, in word pieces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from qgen_model.text.cleaning import clean
from qgen_model.text.sentences import Bounds

MAX_PIECES = 384
"""The length that the reader was trained on, with the question."""
MAX_QUESTION_PIECES = 64
OVERLAP = 96
CHARACTERS_NEAR = 2000

_PUNCTUATION = r"!-/:-@\[-`{-~\u2010-\u2027\u3001-\u3003"
_SURROGATES = r"\ud800-\udfff"
_WORD = re.compile(rf"[^\s{_PUNCTUATION}{_SURROGATES}]{{1,100}}|[{_PUNCTUATION}]")


@dataclass(frozen=True)
class Excerpt:
    """A question and a stretch of the document, as the network's input."""

    ids: list[int]
    first: int
    """The index in `ids` of the document's first piece."""
    bounds: np.ndarray
    """For each of the document's pieces, the start and end of its word."""


class Excerpter:
    """Splits words as BERT does, keeping their offsets, which the tokenizer does not give."""

    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
        self._opening, self._separator = self._tokenizer.encode("", padding=None).ids

    def cut(self, document: str, question: str, near: Bounds | None) -> Iterator[Excerpt]:
        """Overlapping excerpts that cover the document, or the one that is centred on `near`."""
        asked = self._pieces(question, 0, CHARACTERS_NEAR)[0][:MAX_QUESTION_PIECES]
        head = [self._opening, *asked, self._separator]
        room = MAX_PIECES - len(head) - 1
        if near is None:
            ids, bounds = self._pieces(document, 0, len(document))
            starts = range(0, max(len(ids) - OVERLAP, 1), room - OVERLAP)
        else:
            middle = sum(near) // 2
            ids, bounds = self._pieces(
                document, max(middle - CHARACTERS_NEAR, 0), middle + CHARACTERS_NEAR
            )
            centred = int(np.searchsorted(bounds[:, 0], middle)) - room // 2
            start = max(min(centred, len(ids) - room), 0)
            starts = range(start, start + 1)
        for start in starts if ids else ():
            kept = slice(start, start + room)
            yield Excerpt([*head, *ids[kept], self._separator], len(head), bounds[kept])

    def _pieces(self, text: str, start: int, end: int) -> tuple[list[int], np.ndarray]:
        cleaned = clean(text, min(start, len(text)), min(end, len(text)))
        known: dict[str, list[int]] = {}
        ids: list[int] = []
        bounds: list[Bounds] = []
        for word in _WORD.finditer(cleaned.text):
            if word[0] not in known:
                encoding = self._tokenizer.encode(word[0], add_special_tokens=False, padding=None)
                known[word[0]] = encoding.ids
            ids += known[word[0]]
            place = cleaned.starts[word.start()], cleaned.ends[word.end() - 1]
            bounds += [place] * len(known[word[0]])
        return ids, np.array(bounds, np.int64).reshape(-1, 2)
