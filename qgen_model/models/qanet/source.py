"""A passage and a question as QANet reads them: each word, and how it stands to the other text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qgen_model.data.batches import pad
from qgen_model.data.vectors import WordVectors
from qgen_model.data.vocabulary import Arrays
from qgen_model.text.cleaning import clean
from qgen_model.text.lexicon import FUNCTION_WORDS, has_letter_or_digit
from qgen_model.text.sentences import split_paragraphs
from qgen_model.text.shapes import SHAPES, shapes_of
from qgen_model.text.stems import stem
from qgen_model.text.words import Word, closed_question_words, sentence_words

MAX_QUESTION_WORDS = 40
_CHARACTERS_PER_WORD = 50
_REACHES = (3, 10)
TRAITS = len(SHAPES) + 11 + 2 * len(_REACHES)


@dataclass(frozen=True)
class Text:
    """One row for each word. Equal words, and words with one stem, have equal hashes."""

    pieces: np.ndarray
    shapes: np.ndarray
    words: np.ndarray
    stems: np.ndarray
    is_content: np.ndarray
    sentences: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str], sentences: Sequence[int], vectors: WordVectors) -> "Text":
        lower = [word.lower() for word in words]
        return cls(
            vectors.pieces(lower),
            np.array(list(map(shapes_of, words)), bool),
            np.array(list(map(hash, lower))),
            np.array([hash(stem(word[:_CHARACTERS_PER_WORD])) for word in lower]),
            np.array([word not in FUNCTION_WORDS and has_letter_or_digit(word) for word in lower]),
            np.array(sentences, np.int32) - sentences[0],
        )


def read_sentences(
    text: str, start: int = 0, end: int | None = None
) -> tuple[list[Word], list[int]]:
    """The words of `text[start:end]`, and the number of each one's sentence."""
    cleaned = clean(text, start, end)
    bounds = (sentence for block in split_paragraphs(cleaned.text) for sentence in block)
    sentences = [sentence_words(cleaned, first, last) for first, last in bounds]
    numbers = [number for number, words in enumerate(sentences) for _ in words]
    return [word for words in sentences for word in words], numbers


def read_question(question: str, vectors: WordVectors) -> Text:
    """In lower case, with one closing mark: neither tells what is asked, and both tell who asks."""
    asked = question[: MAX_QUESTION_WORDS * _CHARACTERS_PER_WORD].lower()
    words = closed_question_words(asked)[:MAX_QUESTION_WORDS]
    return Text.of(words, [0] * len(words), vectors)


def inputs_of(text: Text, other: Text) -> Arrays:
    """The network's inputs for one of the two texts."""
    same = text.words[:, None] == other.words
    alike = text.stems[:, None] == other.stems
    shared = alike.any(1)
    joined = (alike[1:, 1:] & alike[:-1, :-1]).any(1)
    repeats = (text.stems[:, None] == text.stems).sum(1)
    telling = shared * text.is_content / repeats  # A word that stands once says where to look.
    cover = _cover(text, other, alike)[text.sentences]
    places = np.arange(len(shared))
    first = np.searchsorted(text.sentences, text.sentences)
    last = np.searchsorted(text.sentences, text.sentences, "right")
    total = np.concatenate([[0], telling.cumsum()])
    traits = [
        *(same.any(1), shared, np.append(False, joined), np.append(joined, False)),
        *(telling, 1 / repeats, text.is_content),
        *(cover, cover / max(cover.max(), 1e-6), cover == cover.max(), places == first),
        *(np.sqrt(total[places] - total[np.maximum(places - by, first)]) for by in _REACHES),
        *(np.sqrt(total[np.minimum(places + 1 + by, last)] - total[places + 1]) for by in _REACHES),
    ]
    return {
        "pieces": text.pieces,
        "traits": np.column_stack([text.shapes, *traits]).astype(np.float32),
        "sentences": text.sentences,
        "mask": np.ones(len(shared), bool),
    }


def best_sentences(passage: Text, question: Text, answer: range, most: int) -> np.ndarray:
    """Which words to keep: the answer's sentences, then those likeliest to be mistaken for them.

    Sentences that are too long are cut to the `most` words nearest to the answer.
    """
    cover = _cover(passage, question, passage.stems[:, None] == question.stems)
    cover[passage.sentences[answer]] = np.inf
    distances = np.abs(np.arange(len(passage.sentences)) - (answer.start + answer.stop) // 2)
    return np.sort(np.lexsort((distances, -cover[passage.sentences]))[:most])


def stack(rows: Sequence[Arrays], length: int = 0) -> Arrays:
    """A batch of `inputs_of`, padded to the longest or to `length`."""
    return {name: pad([row[name] for row in rows], length) for name in rows[0]}


def _cover(text: Text, other: Text, alike: np.ndarray) -> np.ndarray:
    """For each sentence, how much of the other text's content it holds. Rare words count most."""
    holds = np.zeros((text.sentences[-1] + 1, alike.shape[1]), bool)
    rows, columns = np.nonzero(alike & other.is_content)
    holds[text.sentences[rows], columns] = True
    weights = 1 / np.sqrt(np.maximum(holds.sum(0), 1))
    return np.asarray((holds * weights).sum(1) / max(other.is_content.sum(), 1))
