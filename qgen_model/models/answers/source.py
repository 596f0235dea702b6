"""A paragraph as the answer finder reads it: its words, their features, and the possible spans."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from qgen_model.data.vectors import COMMON_PIECES, DIMENSIONS, WordVectors
from qgen_model.text.cleaning import clean
from qgen_model.text.lexicon import has_letter_or_digit, is_ordinary
from qgen_model.text.sentences import split_paragraphs
from qgen_model.text.shapes import SHAPES, shapes_of
from qgen_model.text.words import Word, sentence_words

MAX_SPAN_WORDS = 10
FEATURES = DIMENSIONS + len(SHAPES) + 8


@dataclass(frozen=True)
class SpanSource:
    """`allowed[first, width]` marks the spans that keep to one sentence."""

    words: list[Word]
    sentences: np.ndarray
    traits: np.ndarray
    allowed: np.ndarray

    def span_at(self, start: int, end: int) -> tuple[int, int] | None:
        """The first word and the width of the span at these offsets, if it is allowed."""
        inside = [at for at, word in enumerate(self.words) if word.start < end and word.end > start]
        if len(inside) > 1 and self.words[inside[-1]].text in ".,;:":
            inside.pop()
        if not 0 < len(inside) <= MAX_SPAN_WORDS or not self.allowed[inside[0], len(inside) - 1]:
            return None
        return inside[0], len(inside) - 1

    def inputs(self, vectors: WordVectors) -> dict[str, np.ndarray]:
        texts = [word.text for word in self.words]
        common = vectors.pieces(texts)[:, 0] - COMMON_PIECES.start
        return {
            "features": np.concatenate([vectors.embed(texts), self.traits], 1),
            "common": np.where((common > 0) & (common < len(COMMON_PIECES)), common, 0),
            "mask": np.ones((len(texts), 1), np.float32),
        }


def read_span_source(paragraph: str) -> SpanSource:
    cleaned = clean(paragraph)
    sentences = [
        sentence_words(cleaned, start, end)
        for block in split_paragraphs(cleaned.text)
        for start, end in block
    ]
    words = [word for sentence in sentences for word in sentence]
    counts = Counter(word.text.lower() for word in words)
    seen: set[str] = set()
    traits = []
    for number, sentence in enumerate(sentences):
        for place, word in enumerate(sentence):
            lower = word.text.lower()
            kind = [is_ordinary(lower), counts[lower] > 1, lower in seen]
            in_sentence = [place == 0, place / len(sentence), min(len(sentence), 50) / 50]
            in_paragraph = [number == 0, number / len(sentences)]
            traits.append([*shapes_of(word.text), *kind, *in_sentence, *in_paragraph])
            seen.add(lower)

    numbers = np.repeat(np.arange(len(sentences)), np.array(list(map(len, sentences)), int))
    lasts = np.arange(len(words))[:, None] + np.arange(MAX_SPAN_WORDS)
    in_one_sentence = np.pad(numbers + 1, (0, MAX_SPAN_WORDS))[lasts] == numbers[:, None] + 1
    is_word = np.array([has_letter_or_digit(word.text) for word in words] + [0] * MAX_SPAN_WORDS)
    allowed = in_one_sentence & (is_word[lasts].cumsum(1) > 0)
    return SpanSource(words, numbers, np.array(traits, np.float32), allowed)
