"""A document as a quiz is made from it: its sentences, and what the term finder makes of them."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from qgen_model.documents.askable import Stretch
from qgen_model.documents.document import Document
from qgen_model.models.terms.finder import Worth, shipped_terms
from qgen_model.models.terms.source import MAX_TERM_WORDS, Part
from qgen_model.quiz.passages import chapters, title_of
from qgen_model.quiz.phrases import Key, key_of, word_key
from qgen_model.quiz.statements import Statement
from qgen_model.text.words import Word

_LEAST_CHANCE = 0.01
# Whoever wrote a bullet has already picked it out as a main point.
_BULLET_GIST = 0.6
_SUMMARY = re.compile(r"(?i)summary|key ?(?:points|terms|ideas|concepts)|objectives|takeaways")


@dataclass(frozen=True, eq=False)
class Mention:
    """A phrase at one place. `chance` is what a model gave it there, if any did."""

    statement: Statement
    span: range
    chance: float = 0

    @property
    def bounds(self) -> tuple[int, int]:
        return self.statement.bounds(self.span)

    @cached_property
    def text(self) -> str:
        """As it would be written inside a sentence."""
        return self.statement.inside(self.span)

    @cached_property
    def key(self) -> Key:
        return key_of(self.text)


@dataclass
class Material:
    """The sentences of some passages, with the term finder's likeliest spans."""

    document: Document
    statements: list[Statement] = field(default_factory=list)
    term_mentions: list[Mention] = field(default_factory=list)
    event_mentions: list[Mention] = field(default_factory=list)

    @classmethod
    def read(cls, document: Document, passages: Sequence[Stretch]) -> "Material":
        material = cls(document)
        for chapter in chapters(passages):
            parts = [Part(title_of(document), is_heading=True)]
            for heading, under in itertools.groupby(chapter, lambda passage: passage.heading):
                parts += [Part(document.slice(heading), is_heading=True)] if heading else []
                parts += [Part(document.text[each.start : each.end]) for each in under]
            read = zip(parts, shipped_terms().read(parts), strict=True)
            views = (worth for part, worth in read if not part.is_heading)
            for passage, worth in zip(chapter, views, strict=True):
                if worth:
                    material._add(passage, worth)
        return material

    def _add(self, passage: Stretch, worth: Worth) -> None:
        spans, is_supposed = worth.spans, False
        is_bullet = passage.block.kind == "list_item" and spans.sentences[-1] == 0
        for number in np.unique(spans.sentences):
            inside = np.flatnonzero(spans.sentences == number)
            words = [
                Word(word.text, word.start + passage.start, word.end + passage.start)
                for word in spans.words[inside[0] : inside[-1] + 1]
            ]
            gist = max(float(worth.gist[number]), _BULLET_GIST * is_bullet)
            statement = Statement(self.document.text, passage, len(self.statements), words, gist)
            is_supposed = statement.is_supposed = is_supposed or statement.supposes
            self.statements.append(statement)
            self.term_mentions += _best(statement, worth.terms[inside, :MAX_TERM_WORDS])
            self.event_mentions += _best(statement, worth.events[inside])

    @cached_property
    def is_story(self) -> bool:
        """Whether the model finds more of a story's answers in it than of a textbook's."""
        events, terms = (
            sum(mention.chance for mention in mentions)
            for mentions in (self.event_mentions, self.term_mentions)
        )
        return events > max(terms, 0.02 * len(self.statements), 1)

    @cached_property
    def counts(self) -> Counter[str]:
        """How many sentences hold each stem."""
        return Counter(stem for statement in self.statements for stem in statement.content)

    @cached_property
    def summary(self) -> list[Statement]:
        """The sentences under a heading such as "Key points"."""
        return [
            statement
            for statement in self.statements
            if (heading := statement.passage.heading)
            and _SUMMARY.search(self.document.slice(heading))
        ]

    def mentions(self, key: Key) -> list[Mention]:
        """Each place where a phrase stands, in any of its forms."""
        found = []
        for statement, first in self._places.get(key[0], ()) if key else ():
            seen: Key = ()
            for last in range(first, len(statement.words)):
                seen += word_key(statement.words[last].text)
                if seen == key:
                    found.append(Mention(statement, range(first, last + 1)))
                if seen == key or seen != key[: len(seen)]:
                    break
        return found

    def mention_at(self, start: int, end: int) -> Mention | None:
        """The words of one sentence that a stretch of the document touches."""
        after = int(np.searchsorted(self._ends, start, "right"))
        if after == len(self.statements):
            return None
        words = (statement := self.statements[after]).words
        inside = [at for at, word in enumerate(words) if word.start < end and word.end > start]
        return Mention(statement, range(inside[0], inside[-1] + 1)) if inside else None

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.array([statement.end for statement in self.statements])

    @cached_property
    def _places(self) -> dict[str, list[tuple[Statement, int]]]:
        places = defaultdict(list)
        for statement in self.statements:
            for index, word in enumerate(statement.words):
                if key := word_key(word.text):
                    places[key[0]].append((statement, index))
        return places


def _best(statement: Statement, chances: np.ndarray) -> Iterator[Mention]:
    """The likeliest spans that do not overlap."""
    taken = np.zeros(len(chances), bool)
    likely = np.argwhere(chances >= _LEAST_CHANCE)
    for first, width in sorted(likely.tolist(), key=lambda span: -chances[tuple(span)]):
        if not taken[first : first + width + 1].any():
            taken[first : first + width + 1] = True
            yield Mention(statement, range(first, first + width + 1), float(chances[first, width]))
