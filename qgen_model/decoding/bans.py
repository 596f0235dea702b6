"""What search never writes. A ban removes a candidate and changes no probability."""

import functools
import re
from collections.abc import Sequence

from qgen_model.core.options import Changes
from qgen_model.data.source import Source
from qgen_model.data.vocabulary import END, UNKNOWN
from qgen_model.decoding.hypothesis import Hypothesis
from qgen_model.text.lexicon import ARTICLES, has_letter_or_digit, is_ordinary, starts_ordinary

Symbols = tuple[str, ...]

_PART = re.compile(r"\w+")
_FREE_MARKS = frozenset({"?", ",", '"', "'", "(", ")", "'s", "n't"})
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_NOT_A_WORD = "not an ordinary word, and not in the document"


class Bans:
    """What the user gave or pinned is never banned.

    `intact` is the source before any word was hidden. The question starts with the typed words
    `given`, and goes on with the symbols of the words `begun`, whose last may still grow.
    Unless `is_strict`, a question need only hold a word and do as the user asked.
    """

    def __init__(
        self,
        source: Source,
        intact: Source,
        changes: Changes,
        given: Sequence[str],
        begun: Sequence[Symbols] = (),
        is_strict: bool = True,
    ) -> None:
        self._is_strict = is_strict
        self._vocabulary = source.vocabulary
        self._symbols = source.all_symbols()
        self._changes = changes
        self._given = [word.lower() for word in [*given, *map(self._letters, begun[:-1])]]
        self._open_word = begun[-1] if begun else None
        banned = set(changes.banned)
        self._banned = {each.text.lower() for each in intact.spellings if each.word in banned}
        self._spellings = source.spellings
        self._held = {spelling.symbols: spelling.text.lower() for spelling in source.spellings}
        self._longer = {symbols[:cut] for symbols in self._held for cut in range(1, len(symbols))}
        self._last_change = max([-1, *changes.routes, *changes.pins])
        answer = _parts(" ".join(intact.passage.answer_texts))
        self._answers = {answer, answer[1:] if answer[0] in ARTICLES else answer} - {()}
        self._finished = functools.cache(self._judge_word)

    def reason(self, hypothesis: Hypothesis, token: int) -> str | None:
        """Why this token may not come next."""
        if token == UNKNOWN:
            return "an unknown word"
        if token == END:
            return "the question has no question mark yet"
        symbol, words = self._symbols[token], hypothesis.words
        is_free = len(words) > len(self._given)
        if self._vocabulary.starts_word(symbol):
            if is_free and (reason := self._finished(words)) and not self._is_insisted_on(words):
                return f"the word before is {reason}" if reason == _NOT_A_WORD else reason
            return self._judge_start((*words, (symbol,)))
        if not is_free:
            return "the prefix ends with a whole word" if words else "not the start of a word"
        return self._judge_start((*words[:-1], (*words[-1], symbol)))

    def _is_insisted_on(self, words: tuple[Symbols, ...]) -> bool:
        """Whether the user chose to go on from this very word, which search would have banned."""
        is_open = len(words) == len(self._given) + 1 and words[-1] == self._open_word
        return is_open and bool(self._letters(words[-1]) and self._judge_start(words))

    def _judge_start(self, words: tuple[Symbols, ...]) -> str | None:
        """Why the last word is of no use, whether it ends here or goes on."""
        reason, last, index = self._finished(words), words[-1], len(words) - 1
        if reason is None or self._vocabulary.whole_words:
            return reason
        if last in self._longer:
            for symbols in self._held:
                if symbols[: len(last)] == last and not self._finished((*words[:-1], symbols)):
                    return None
        letters = self._letters(last)
        may_grow = reason == _NOT_A_WORD and self._changes.route_at(index) != "copy"
        is_start = starts_ordinary(letters if index else letters.lower()) or letters in _FREE_MARKS
        return None if may_grow and is_start else reason

    def _judge_word(self, words: tuple[Symbols, ...]) -> str | None:
        """Why the last word may not end here."""
        last, index = words[-1], len(words) - 1
        if index in self._changes.pins:
            pinned = self._changes.pins[index]
            spelt = any(each.word == pinned and each.symbols == last for each in self._spellings)
            return None if spelt else "not the pinned word"
        letters = self._letters(last)
        if last not in self._held and letters != "?":
            has_own_capitals = index > 0 and letters != letters.lower()
            is_common = letters in _FREE_MARKS or (is_ordinary(letters) and not has_own_capitals)
            if self._is_strict and not (is_common and self._vocabulary.spell(letters) == last):
                return _NOT_A_WORD
            if self._changes.route_at(index) == "copy":
                return "not a word that the pointer can copy"
        texts = [self._held.get(word) or self._letters(word).lower() for word in words]
        texts[: len(self._given)] = self._given
        return self._judge_sequence(texts)

    def _judge_sequence(self, texts: list[str]) -> str | None:
        *before, word = texts
        if word in self._banned:
            return "you banned this word"
        if not self._is_strict:
            return self._judge_length(before, fewest=1) if word == "?" else None
        parts, old = _parts(" ".join(texts)), len(_parts(" ".join(before)))
        for end in range(old + 1, len(parts) + 1):
            if any(parts[:end][-len(answer) :] == answer for answer in self._answers):
                return "it gives the answer away"
        if any(texts[start : start + 3] == texts[-3:] for start in range(len(texts) - 3)):
            return "a repeated trigram"
        if before[-1:] == [word] or before[-2:] in ([word, "and"], [word, "or"]):
            return "a repeated word"
        if not before and not (has_letter_or_digit(word) or word == '"'):
            return "a question starts with a word"
        if word in (".", "!"):
            return "it would end the sentence"
        if word in _BRACKETS and before.count(word) >= before.count(_BRACKETS[word]):
            return "no bracket is open"
        return self._judge_ending(before) if word == "?" else None

    def _judge_length(self, before: list[str], fewest: int) -> str | None:
        if sum(map(has_letter_or_digit, before)) < fewest:
            return "too short"
        return "a later step is forced" if len(before) < self._last_change else None

    def _judge_ending(self, before: list[str]) -> str | None:
        if reason := self._judge_length(before, fewest=2):
            return reason
        own = before[len(self._given) :]  # A prefix's marks are its author's business.
        is_open = any(own.count(left) > own.count(right) for right, left in _BRACKETS.items())
        if is_open or (before.count('"') % 2 and '"' in own):
            return "a bracket or quote is open"
        return None

    def _letters(self, symbols: Symbols) -> str:
        return "".join(map(self._vocabulary.letters, symbols))


def _parts(text: str) -> tuple[str, ...]:
    return tuple(_PART.findall(text.casefold()))
