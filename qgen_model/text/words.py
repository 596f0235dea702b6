"""Words and punctuation, each with its offsets in the document as it was given."""

import re
from typing import NamedTuple

from nltk.tokenize import RegexpTokenizer

from qgen_model.text.cleaning import CleanText, clean
from qgen_model.text.lexicon import is_abbreviation
from qgen_model.text.sentences import split_paragraphs

# Treebank's conventions, as a pattern: NLTK's Treebank tokenizer rewrites quotes, and then
# cannot always find its tokens in the text again.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"[^\W_{_UNSPACED}]+"
_TOKENIZER = RegexpTokenizer(
    rf"{_LETTERS}(?:(?:[-./&'_@]|(?<=\d)[,:](?=\d)){_LETTERS})*|\.{{2,}}|-{{2,}}|\S"
)
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n't|'(?:s|m|d|ll|re|ve))$")
_INITIALS = re.compile(r"[A-Za-z](?:\.[A-Za-z])+")


class Word(NamedTuple):
    """`text` is the word as a model reads it, without ligatures, soft hyphens or curly quotes."""

    text: str
    start: int
    end: int


def split_words(document: str, start: int = 0, end: int | None = None) -> list[Word]:
    """The words of `document[start:end]`."""
    cleaned = clean(document, start, end)
    return [
        word
        for paragraph in split_paragraphs(cleaned.text)
        for first, last in paragraph
        for word in sentence_words(cleaned, first, last)
    ]


def question_words(question: str) -> list[str]:
    """The words of a question, or of the start of one."""
    cleaned = clean(question.strip())
    return [word.text for word in sentence_words(cleaned, 0, len(cleaned.text))]


def closed_question_words(question: str) -> list[str]:
    """Its words, ending in one question mark. People leave it out, or hit a key beside it."""
    return question_words(question.rstrip(" .?>/\n") + "?")


def sentence_words(cleaned: CleanText, start: int, end: int) -> list[Word]:
    """The words of the sentence at `cleaned.text[start:end]`."""
    sentence = cleaned.text[start:end]
    spans: list[tuple[int, int]] = []
    for first, last in _TOKENIZER.span_tokenize(sentence):
        token = sentence[first:last]
        if token == "." and spans and spans[-1][1] == first:
            if _keeps_stop(sentence[spans[-1][0] : first], at_end=last == len(sentence)):
                first = spans.pop()[0]
        elif "'" in token and (clitic := _CLITIC.search(token)):
            spans.append((first, first + clitic.start()))
            first += clitic.start()
        spans.append((first, last))
    return [
        Word(sentence[first:last], cleaned.starts[start + first], cleaned.ends[start + last - 1])
        for first, last in spans
    ]


def _keeps_stop(word: str, at_end: bool) -> bool:
    is_initial = len(word) == 1 and word.isalpha() and not at_end
    return is_initial or is_abbreviation(word) or bool(_INITIALS.fullmatch(word))
