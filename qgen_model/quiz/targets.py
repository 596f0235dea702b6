"""What to ask about: key terms, the facts and reasons in main points, and a story's events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from qgen_model.core.results import Span
from qgen_model.models.answers.finder import shipped_finder
from qgen_model.quiz.clauses import CLAUSE_WORDS, reasons, said_of
from qgen_model.quiz.forms import NUMERIC_FORMS, form_of
from qgen_model.quiz.material import Material, Mention
from qgen_model.quiz.phrases import counts_things, is_listed, trimmed, whole_phrase
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.quiz.statements import Statement
from qgen_model.quiz.terms import CHOSEN_WORTH, KEY_TERM_WORTH, Term, explains
from qgen_model.text.lexicon import ARTICLES
from qgen_model.text.stems import content_words

Role = Literal["term", "fact", "number", "reason", "point", "event"]

_PLACES_PER_TERM = 3
_FACTS_PER_PASSAGE = 12
_LEAST_FACT_CHANCE = 0.01
_WORKED_EXAMPLE = re.compile(r"(?i)\b(?:figure|table) \d\S* (?:shows|illustrates)|\bexample\b")
_REST_OF_CITATION = re.compile(
    r"(?:[A-Z]\S* (?:, )?(?:and |& )?){1,6}(?:et al ?\. )?\( \d{4} \) "
    r"(?:found|showed|reported|noted|argued|suggest)"
)


@dataclass(frozen=True, eq=False)
class Target:
    """An answer at the place where it is to be asked about."""

    mention: Mention
    role: Role
    worth: float
    term: Term | None = None
    opening: str = ""
    """How its question has to start, if that is known."""

    @property
    def statement(self) -> Statement:
        return self.mention.statement

    @property
    def is_chosen(self) -> bool:
        """Whether the teacher asked for it."""
        return bool(self.term and self.term.worth >= CHOSEN_WORTH)

    @property
    def is_clause(self) -> bool:
        return self.role in ("reason", "point")

    def unasked(self) -> QuizQuestion:
        """The item so far: its answer, and where that came from."""
        statement, (start, end) = self.statement, self.mention.bounds
        offset = statement.passage.start
        return QuizQuestion(
            question="",
            answer=statement.slice(self.mention.span),
            other_answers=self.term.other_names if self.term else [],
            in_own_words=self.is_clause or len(self.mention.span) > 6,
            context=statement.document[offset : statement.passage.end],
            span=Span(start=start - offset, end=end - offset),
            sentence=Span(start=statement.start - offset, end=statement.end - offset),
            offset=offset,
            model="",
        )


def find_targets(material: Material, terms: Sequence[Term]) -> list[Target]:
    """The worthiest first."""
    if material.is_story:
        terms = [term for term in terms if term.worth >= 3 * KEY_TERM_WORTH]
    named = [
        mention for term in terms if term.worth >= KEY_TERM_WORTH / 2 for mention in term.places
    ]
    found = [*_terms(terms), *_facts(material), *_events(material), *_clauses(material, named)]
    best: dict[tuple[int, int], Target] = {}
    for target in sorted(found, key=lambda target: -target.worth):
        best.setdefault(target.mention.bounds, target)
    return list(best.values())


def _terms(terms: Sequence[Term]) -> Iterator[Target]:
    for term in terms:
        for mention in term.places[:_PLACES_PER_TERM]:
            is_whole = mention.chance >= KEY_TERM_WORTH / 2 or (
                whole_phrase(mention.statement, mention.span) == mention.span
                and _ends_phrase(mention.statement, mention.span)
            )
            if is_whole or term.worth >= CHOSEN_WORTH:
                yield Target(mention, "term", term.worth**0.5 * explains(mention) ** 0.6, term)


def _facts(material: Material) -> Iterator[Target]:
    """What the answer finder marks, as far as its sentence matters."""
    passages = {each.passage.start: each.passage for each in material.statements}
    summary = frozenset[str]().union(*(each.content for each in material.summary))
    for offset, passage in passages.items():
        text = material.document.text[offset : passage.end]
        for found in shipped_finder().find(text, _FACTS_PER_PASSAGE):
            marked = material.mention_at(offset + found.start, offset + found.end)
            if not marked or found.probability < _LEAST_FACT_CHANCE:
                continue
            statement = marked.statement
            span = trimmed(statement, marked.span)
            span = span and whole_phrase(statement, span)
            if not span or counts_things(statement, span) or not _ends_phrase(statement, span):
                continue
            mention = _with_article(material, Mention(statement, span, found.probability))
            words = content_words(mention.text)
            form = form_of(mention)
            recurs = min((material.counts[word] for word in words), default=0)
            if form in ("year", "date"):
                salience = 0.8
            elif form in NUMERIC_FORMS:
                salience = 0.15 if _WORKED_EXAMPLE.search(text) else 0.55
            elif form == "name":
                salience = min(1, 0.35 + 0.15 * recurs + 0.15 * (len(words) > 1))
            else:
                is_whole = len(words) > 1 or passage.block.kind == "list_item"
                salience = min(0.7, 0.3 + 0.1 * recurs) * (1 if is_whole else 0.6)
            gist = statement.gist + 0.2 * (len(statement.content & summary) > 3)
            worth = 0.5 * salience * min(1, 4 * found.probability) ** 0.3 * gist**0.5
            role: Role = "number" if form in NUMERIC_FORMS else "fact"
            yield Target(mention, role, worth * _fitness(mention))


def _fitness(mention: Mention) -> float:
    """An example's made-up names and figures are not what a text teaches, nor are its sources."""
    statement = mention.statement
    before = statement.parsed.words[: mention.span.start]
    in_brackets = before.count("(") > before.count(")")
    if statement.is_example or in_brackets or not statement.teaches or _is_cited(mention):
        return 0.02
    return 0.4 if is_listed(statement, mention.span) else 1


def _is_cited(mention: Mention) -> bool:
    """As in "according to the Harbour Institute", and "Lund, Berg, and Holm (1998) found"."""
    words, span = mention.statement.parsed.words, mention.span
    before = [word for word in map(str.lower, words[: span.start]) if word not in ARTICLES]
    is_source = before[-2:] == ["according", "to"]
    return is_source or bool(_REST_OF_CITATION.match(" ".join(words[span.start :])))


def _ends_phrase(statement: Statement, span: range) -> bool:
    """Not "the rate" of "the rate of diffusion", nor a lone adjective or verb."""
    parsed = statement.parsed
    is_bare = len(span) == 1 and parsed.tag(span.start).startswith(("VB", "RB", "IN"))
    return not is_bare and parsed.word(span.stop) not in ("of", "-", "–", "/")


def _with_article(material: Material, mention: Mention) -> Mention:
    """In a story, "the king" is how he is known."""
    first = mention.span.start - 1
    if material.is_story and mention.statement.parsed.word(first) in {*ARTICLES, "his", "her"}:
        return replace(mention, span=range(first, mention.span.stop))
    return mention


def _clauses(material: Material, terms: Sequence[Mention]) -> Iterator[Target]:
    naming = {mention.statement for mention in terms}
    for statement in material.statements:
        matters = min(1, statement.gist + 0.15 * (statement in naming)) ** 0.5
        for span, opening in reasons(statement):
            mention = Mention(statement, span)
            yield Target(mention, "reason", 0.5 * matters * _fitness(mention), None, opening)
    for term in terms:
        if said := said_of(term):
            mention = Mention(term.statement, said)
            yield Target(mention, "point", 0.45 * term.statement.gist**0.5 * _fitness(mention))


def _events(material: Material) -> Iterator[Target]:
    for marked in material.event_mentions if material.is_story else ():
        statement, parsed = marked.statement, marked.statement.parsed
        span = trimmed(statement, marked.span)
        span = span and whole_phrase(statement, span)
        if not span or not _ends_phrase(statement, span):
            continue
        is_action = form_of(replace(marked, span=span)) == "action"
        if is_action and parsed.word(span.stop) != "and":
            span = range(span.start, parsed.clause_end(span.stop))
            if len(span) not in CLAUSE_WORDS or '"' in parsed.text(span):
                continue
        mention = _with_article(material, replace(marked, span=span))
        # What someone says is not always so, and its "I" and "you" are hard to name.
        is_speech = '"' in parsed.words or not {"i", "you"}.isdisjoint(parsed.lower)
        is_plain = len(content_words(mention.text)) < 2 and form_of(mention) != "name"
        worth = marked.chance**0.35 * statement.gist**0.3
        yield Target(mention, "event", worth * 0.6**is_speech * 0.8**is_plain)
