"""Wrong answers: the answer's siblings, in its form, of which none is also right."""

import functools
import itertools
import operator
import re
from collections.abc import Iterator
from typing import NamedTuple

from qgen_model.models.reading import Reader
from qgen_model.quiz.definitions import other_names
from qgen_model.quiz.forms import NUMERIC_FORMS, form_of, inflected
from qgen_model.quiz.judges import chances
from qgen_model.quiz.material import Mention
from qgen_model.quiz.numbers import nearby_numbers
from qgen_model.quiz.phrases import key_of
from qgen_model.quiz.questions import MAX_WRONG_ANSWERS
from qgen_model.quiz.siblings import Phrase, Siblings, lists
from qgen_model.quiz.terms import KEY_TERM_WORTH
from qgen_model.quiz.traits import wrong_answer_traits
from qgen_model.text.lexicon import ARTICLES
from qgen_model.text.stems import content_words

FEWEST_WRONG_ANSWERS = 2

_MOST_RIVALS = 10
_LEAST_CHANCE = 0.0015
# A wrong answer's merit is its chance of being plausible, less this times that of being right.
_COST_OF_RIGHT = 2
_LEAST_MERIT = 0.45
_MERIT_OF_A_NUMBER = 0.8
# A sentence that holds this share of a question's words may answer it. From the higher share on
# it is taken to, and below that the reader decides.
_DOUBTFUL_OVERLAP, _SURE_OVERLAP = 0.4, 0.7
# What stands between two phrases of which one is a kind of the other, or its other name.
_KIND_OF = re.compile(
    r"""(?:,\ )?(?:which\ )?(?:is|are|was|were)(?:\ also)?(?:\ \S+){0,3}
        (?:\ (?:type|kind|form|class|example|group|subset|variation)s?\ of(?:\ an?)?)?
    |,\ (?:an?|or|the)(?:\ \S+)?|(?:,\ )?an?\ (?:type|kind|form)\ of|\(|(?:and|or)\ other
    |(?:\S+\ ){0,5}(?:called|known\ as)(?:\ an?|\ the)?
    |(?:\S+\ ){0,2}(?:such\ as|including|includes?|like|especially|:|—|divided\ into)
        (?:\ \S+){0,12}""",
    re.VERBOSE,
)
_OWNERS = ARTICLES | {"his", "her"}
_LONGEST_ANSWER = 5


class Rival(NamedTuple):
    """What could stand in an answer's place. A made-up number is no phrase of the document."""

    text: str
    phrase: Phrase | None
    merit: float


class WrongAnswers:
    """Finds them for the answers of one document."""

    def __init__(self, siblings: Siblings, reader: Reader | None) -> None:
        self._siblings, self._reader = siblings, reader
        self.rivals = functools.cache(self._rivals)

    def choose(self, answer: Mention, question: str, most: int = MAX_WRONG_ANSWERS) -> list[Rival]:
        """The best that the document does not give as right for this question, or claim."""
        asked = content_words(question) - content_words(answer.text)
        chosen: list[Rival] = []
        for rival in self.rivals(answer):
            text, phrase, _ = rival
            is_like_another = any(_is_within(text, other.text) for other in chosen)
            if (phrase and content_words(text) <= asked) or is_like_another:
                continue
            if not (phrase and self._may_be_right(answer, phrase, question, asked)):
                chosen.append(rival)
            if len(chosen) == most:
                break
        return chosen

    def _rivals(self, answer: Mention) -> list[Rival]:
        """Those that suit it whatever the question is, the best first."""
        if not answer.key:
            return []
        form = form_of(answer)
        if form == "amount" and any(verb in answer.span for verb in answer.statement.parsed.verbs):
            return []  # A clause that happens to hold a number.
        if form in NUMERIC_FORMS and (numbers := nearby_numbers(answer.text, form)):
            stated = set(re.findall(r"\d[\d,.]*\d|\d", answer.statement.text))
            return [
                Rival(text, None, _MERIT_OF_A_NUMBER)
                for text in numbers
                if stated.isdisjoint(text.split())
                and not self._siblings.material.mentions(key_of(text))
            ]
        if len(answer.span) > _LONGEST_ANSWER or form == "action":
            return []
        own = self._siblings.phrase_at(answer)
        beside = {at.key for run in lists(answer.statement) if _holds(run, answer) for at in run}
        found = []
        alike = (
            other
            for chance, other in self._siblings.ranked(own)
            if chance >= _LEAST_CHANCE
            and (other.form == "name") == (form == "name")
            and _is_a_thing(other)
        )
        for other in itertools.islice(alike, _MOST_RIVALS):
            text = self._in_form(other, form, answer)
            if not text or other.key in beside or _is_within(text, answer.text):
                continue
            judged = chances("wrong answer", wrong_answer_traits(self._siblings, own, other))
            merit = judged["plausible"] - _COST_OF_RIGHT * judged["also right"]
            if merit >= _LEAST_MERIT and not _are_related(own, other):
                found.append(Rival(text, other, merit))
        return sorted(found, key=lambda rival: -rival.merit)

    def _in_form(self, other: Phrase, form: str, answer: Mention) -> str | None:
        """The phrase as it would be written in the answer's place."""
        same = next((at for at in other.places[:8] if form_of(at) == form), None)
        if same is None:
            is_noun = {form, other.form} == {"noun", "plural"}
            is_countable = form == "noun" or any(map(_is_counted, other.places))
            is_sure = is_noun and is_countable and not self._siblings.material.is_story
            return inflected(other.places[0].text, form) if is_sure else None
        return _with_article(same) if answer.text.split()[0].lower() in _OWNERS else same.text

    def _may_be_right(
        self, answer: Mention, other: Phrase, question: str, asked: frozenset[str]
    ) -> bool:
        """Whether the document says of this phrase, anywhere, what the question asks."""
        elsewhere = [at for at in other.places if at.statement is not answer.statement]
        if not elsewhere or not asked:
            return not asked
        nearest = max(
            (at.statement for at in elsewhere), key=lambda each: len(each.content & asked)
        )
        overlap = len(nearest.content & asked) / len(asked)
        if overlap < _DOUBTFUL_OVERLAP or overlap >= _SURE_OVERLAP:
            return overlap >= _SURE_OVERLAP
        if self._reader is None or not question.endswith("?"):
            return overlap >= (_DOUBTFUL_OVERLAP + _SURE_OVERLAP) / 2
        reading = self._reader.answer(f"{nearest.text} {answer.statement.text}", question).text
        return bool(set(key_of(reading)) & (set(other.key) - set(answer.key)))


def cased_like(text: str, answer: Mention) -> str:
    """A capital from the start of a sentence must not set one choice apart."""
    is_raised = answer.statement.slice(answer.span)[0] != answer.text[0]
    return text[0].upper() + text[1:] if is_raised and text.split()[0].islower() else text


def _is_a_thing(phrase: Phrase) -> bool:
    """Not words that only happen to stand together, as "higher wage" and "breaking norms" do."""
    mention = phrase.places[0]
    tags = [mention.statement.parsed.tag(index) for index in mention.span]
    is_passing = tags[0] in ("JJR", "JJS", "RBR", "VBG", "VB") or "CC" in tags or "DT" in tags[1:]
    is_key = bool(phrase.term and phrase.term.worth >= KEY_TERM_WORTH)
    return is_key or (len(tags) <= _LONGEST_ANSWER and not is_passing)


def _with_article(mention: Mention) -> str:
    before = mention.statement.parsed.word(mention.span.start - 1)
    has_own = mention.text.split()[0].lower() in _OWNERS
    return f"{before} {mention.text}" if before in _OWNERS and not has_own else mention.text


def _is_counted(mention: Mention) -> bool:
    return mention.statement.parsed.word(mention.span.start - 1) in ("a", "an", "each")


def _holds(members: list[Mention], answer: Mention) -> bool:
    return any(not set(member.span).isdisjoint(answer.span) for member in members)


def _is_within(one: str, other: str) -> bool:
    """Whether either is a broader term for the other, its abbreviation, or another form of it."""
    first, second = set(key_of(one)), set(key_of(other))
    letters = zip(one.lower(), other.lower(), strict=False)
    alike = sum(itertools.takewhile(bool, itertools.starmap(operator.eq, letters)))
    is_variant = content_words(one) == content_words(other) != frozenset() or (
        one.isalpha() and other.isalpha() and alike >= max(5, 0.75 * min(len(one), len(other)))
    )
    return (
        is_variant
        or first <= second
        or second <= first
        or _abbreviates(one, other)
        or _abbreviates(other, one)
    )


def _abbreviates(short: str, full: str) -> bool:
    letters = short.rstrip("s")
    if not (letters.isupper() and letters.isalpha() and len(letters) > 1):
        return False
    return bool(re.match(".*".join(letters), full, re.IGNORECASE)) and len(full) > 2 * len(short)


def _are_related(one: Phrase, other: Phrase) -> bool:
    """Whether the document gives one as another name for the other, or as a kind of it."""
    for first, second in ((one, other), (other, one)):
        names = {
            key_of(name)
            for at in first.places
            for name in other_names(at.statement, at.span, doubtful=True)
        }
        if second.key in names or any(map(_KIND_OF.fullmatch, _words_between(first, second))):
            return True
    return False


def _words_between(first: Phrase, second: Phrase) -> Iterator[str]:
    later = {at.statement: at for at in second.places}
    for mention in first.places:
        if (other := later.get(mention.statement)) and mention.span.stop <= other.span.start:
            between = " ".join(mention.statement.parsed.lower[mention.span.stop : other.span.start])
            yield re.sub(r"\( [^()]* \) ?", "", between)
