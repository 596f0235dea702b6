"""An answer's siblings: the phrases of the document that an author would set beside it."""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
from scipy.special import expit

from qgen_model.models.terms.finder import shipped_terms
from qgen_model.quiz.forms import form_of
from qgen_model.quiz.material import Material, Mention
from qgen_model.quiz.phrases import Key, noun_phrases, past_brackets, trimmed
from qgen_model.quiz.statements import Statement
from qgen_model.quiz.targets import Target
from qgen_model.quiz.terms import Term
from qgen_model.text.lexicon import ARTICLES, FUNCTION_WORDS

WEIGHTS = {
    "start": -6.55,
    "key term": 2.82,
    "both key terms": -0.28,
    "recurs": 0.36,
    "same list": 2.64,
    "same head": 0.87,
    "shares a word": 0.03,
    "same ending": 1.91,
    "same sort": 0.37,
    "meaning": 2.33,
    "distance": -0.39,
    "same length": 0.95,
    "same form": 0.54,
    "same case": -0.03,
    "same neighbours": 0.08,
}
"""A logistic regression on textbook authors' wrong answers: `benchmarks.wrong_answers --fit`."""

_SORTS = {
    "process": re.compile(r"(?:[st]ions?|[oey]s[ie]s|ing|ments?|process|cycle)$"),
    "idea": re.compile(r"(?:ism|it(?:y|ies)|[ae]nc[ey]|[gph]h?y|ness|ship|theor(?:y|ies)|cracy)$"),
    "person": re.compile(r"(?:ists?|ians?|m[ae]n|people|workers?)$"),
}
_SPEAKERS, _PLACERS = frozenset({"said", "by"}), frozenset({"in", "at", "from", "into", "near"})
_NEARBY_SENTENCES = 200
_LONGEST_PHRASE = 5


@dataclass(frozen=True, eq=False)
class Phrase:
    """One phrase in all its places."""

    places: list[Mention]
    term: Term | None

    @property
    def key(self) -> Key:
        return self.places[0].key

    @cached_property
    def form(self) -> str:
        return form_of(self.places[0])

    @cached_property
    def sort(self) -> str:
        """What its ending says that it is."""
        head = self.places[0].text.partition(" of ")[0]
        return next((name for name, ending in _SORTS.items() if ending.search(head)), "thing")

    @cached_property
    def numbers(self) -> list[int]:
        return sorted(mention.statement.number for mention in self.places)

    @cached_property
    def meaning(self) -> np.ndarray:
        words = self.places[0].statement.parsed.text(self.places[0].span)
        vector = shipped_terms().vectors.embed([w for w in words if w not in FUNCTION_WORDS]).sum(0)
        return np.asarray(vector / (np.linalg.norm(vector) or 1))

    @cached_property
    def neighbours(self) -> set[tuple[int, str]]:
        """The telling words that stand right before or after it."""
        return {
            (side, word)
            for at in self.places
            for side, index in enumerate((at.span.start - 1, at.span.stop))
            if (word := at.statement.parsed.word(index)).isalpha() and word not in FUNCTION_WORDS
        }

    @cached_property
    def acting(self) -> float:
        """The share of its places where it does or says something, as people do."""
        return fmean(
            at.statement.parsed.tag(at.span.stop) in ("VBD", "MD")
            or at.statement.parsed.word(at.span.stop) == "'s"
            or not _SPEAKERS.isdisjoint(_two_words_before(at))
            for at in self.places
        )

    @cached_property
    def locating(self) -> float:
        """The share of its places where it says where."""
        return fmean(not _PLACERS.isdisjoint(_two_words_before(at)) for at in self.places)

    def distance(self, number: int) -> int:
        """In sentences, to its nearest place."""
        after = bisect.bisect(self.numbers, number)
        return min(abs(other - number) for other in self.numbers[max(0, after - 1) : after + 1])


class Siblings:
    """The phrases of some material, and the lists that they stand in."""

    def __init__(
        self, material: Material, terms: Sequence[Term], targets: Sequence[Target]
    ) -> None:
        self.material = material
        self._lists: dict[Key, set[Key]] = defaultdict(set)
        places: dict[Key, list[Mention]] = defaultdict(list)
        for statement in material.statements:
            found = [Mention(statement, span) for span in noun_phrases(statement)]
            for members in lists(statement):
                found += members
                for member in members:
                    self._lists[member.key].update(other.key for other in members)
            for mention in {mention.span: mention for mention in found}.values():
                if len(mention.span) <= _LONGEST_PHRASE and not statement.is_supposed:
                    places[mention.key].append(mention)
        for mention in (each.mention for each in targets if not (each.term or each.is_clause)):
            places[mention.key].insert(0, mention)
        self.phrases = {key: Phrase(found, None) for key, found in places.items() if key}
        self.phrases |= {term.key: Phrase(term.places, term) for term in terms}

    def phrase_at(self, mention: Mention) -> Phrase:
        known = self.phrases.get(mention.key)
        return Phrase([mention, *(known.places if known else ())], known.term if known else None)

    def ranked(self, answer: Phrase) -> list[tuple[float, Phrase]]:
        """Each nearby phrase after the chance that an author would offer it, likeliest first."""
        others = self.around(answer)
        traits = np.array([self.traits(answer, other) for other in others]).reshape(
            -1, len(WEIGHTS)
        )
        chances = expit(traits @ list(WEIGHTS.values()))
        return [(float(chances[at]), others[at]) for at in np.argsort(-chances, kind="stable")]

    def is_in_a_list(self, phrase: Phrase) -> bool:
        return phrase.key in self._lists

    def around(self, answer: Phrase) -> list[Phrase]:
        here = answer.places[0].statement.number
        return [
            other
            for other in self.phrases.values()
            if other.key != answer.key and other.distance(here) <= _NEARBY_SENTENCES
        ]

    def traits(self, answer: Phrase, other: Phrase) -> list[float]:
        """In the order of `WEIGHTS`."""
        mine, theirs = answer.places[0], other.places[0]
        worths = [min(1, each.term.worth) ** 0.5 if each.term else 0 for each in (answer, other)]
        ending = sum(answer.key[-1][-size:] == other.key[-1][-size:] for size in range(2, 6))
        same_head = answer.key[-1] == other.key[-1]
        return [
            1,
            worths[1],
            worths[0] * worths[1],
            np.log(min(len(other.places), 10)),
            other.key in self._lists.get(answer.key, ()),
            same_head,
            not same_head and not set(answer.key).isdisjoint(other.key),
            0 if same_head else ending / 4,
            answer.sort == other.sort,
            float(answer.meaning @ other.meaning),
            np.log1p(other.distance(mine.statement.number)),
            len(answer.key) == len(other.key),
            answer.form == other.form,
            mine.text[0].isupper() == theirs.text[0].isupper(),
            not answer.neighbours.isdisjoint(other.neighbours),
        ]


def _two_words_before(mention: Mention) -> list[str]:
    return mention.statement.parsed.lower[max(0, mention.span.start - 2) : mention.span.start]


def lists(statement: Statement) -> Iterator[list[Mention]]:
    """The members of each run such as "gases, liquids and solids"."""
    parsed, index = statement.parsed, 0
    members: list[Mention] = []
    is_closed = False
    while index < len(statement.words):
        stop = index = index + (parsed.word(index) in ARTICLES)
        while parsed.tag(stop).startswith(("NN", "JJ", "VBG")) and parsed.word(stop)[0].isalpha():
            stop += 1
        span = trimmed(statement, range(index, stop)) if stop > index else None
        members += [Mention(statement, span)] if span else []
        if span and is_closed:
            yield members
        index = after = past_brackets(statement, stop)
        index += parsed.word(index) in (",", ";")
        joins = parsed.word(index) in ("and", "or")
        index += joins
        if not span or is_closed or index == after:
            members, joins = [], False
        is_closed, index = joins, max(index, stop + (not span))
