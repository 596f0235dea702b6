"""QANet in the reader's role, on NumPy alone."""

import bisect
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from qgen_model.core.folder import read_recipe, read_weights, reading
from qgen_model.data.vectors import WordVectors
from qgen_model.layers import numpy_ops
from qgen_model.layers.numpy_kit import NumpyKit
from qgen_model.models.qanet.network import QaNetSpans
from qgen_model.models.qanet.recipe import Recipe
from qgen_model.models.qanet.source import Text, inputs_of, read_question, read_sentences, stack
from qgen_model.models.reader.excerpts import CHARACTERS_NEAR
from qgen_model.models.reader.spans import NO_READING, read_span
from qgen_model.models.reading import Reader, Reading
from qgen_model.text.sentences import Bounds
from qgen_model.text.words import Word

EXCERPT_WORDS = 256
_OVERLAP = 64
# All of a passage's words go through a layer at once, where BLAS is several times as quick.
_OPS = SimpleNamespace(**vars(numpy_ops) | {"matmul": np.matmul})


class QaNetReader(Reader):
    """Extractive question answering. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._vectors = WordVectors()
        options = read_recipe(folder, Recipe).network
        with reading(folder):
            kit = NumpyKit(read_weights(folder), _OPS)
            self._network = QaNetSpans(kit, options, self._vectors.table)

    def answer_all(self, cases: Sequence[tuple[str, str, Bounds | None]]) -> list[Reading]:
        return [max(self._read(*case), key=lambda pair: pair[0])[1] for case in cases]

    def _read(
        self, document: str, question: str, near: Bounds | None
    ) -> Iterator[tuple[float, Reading]]:
        """Each excerpt's score and answer."""
        yield NO_READING
        asked = read_question(question, self._vectors)
        for words, sentences in excerpts(document, near):
            passage = Text.of([word.text for word in words], sentences, self._vectors)
            inputs = stack([inputs_of(passage, asked)]), stack([inputs_of(asked, passage)])
            bounds = np.array([word[1:] for word in words])
            yield read_span(document, bounds, self._network.logits(*inputs)[0])


def excerpts(
    document: str, near: Bounds | None, size: int = EXCERPT_WORDS
) -> Iterator[tuple[list[Word], list[int]]]:
    """Words and their sentences: overlapping runs that cover the document, or one around `near`."""
    if near is None:
        words, sentences = read_sentences(document)
        starts = range(0, max(len(words) - _OVERLAP, 1), size - _OVERLAP)
    else:
        middle = min(sum(near) // 2, len(document))
        reach = max(middle - CHARACTERS_NEAR, 0), min(middle + CHARACTERS_NEAR, len(document))
        words, sentences = read_sentences(document, *reach)
        centred = bisect.bisect(words, middle, key=lambda word: word.start) - size // 2
        start = max(min(centred, len(words) - size), 0)
        starts = range(start, start + 1)
    for start in starts if words else ():
        yield words[start : start + size], sentences[start : start + size]
