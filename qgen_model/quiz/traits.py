"""What the judges see of an answer, a definition and a wrong answer. See `judges`."""

import functools
import math
import re

import numpy as np
from wordfreq import zipf_frequency

from qgen_model.models.answers.finder import shipped_finder
from qgen_model.models.terms.finder import shipped_terms
from qgen_model.quiz.definitions import find_definition
from qgen_model.quiz.forms import NUMERIC_FORMS, form_of
from qgen_model.quiz.material import Material, Mention
from qgen_model.quiz.phrases import is_listed, past_brackets, whole_phrase
from qgen_model.quiz.siblings import WEIGHTS, Phrase, Siblings
from qgen_model.quiz.targets import Target
from qgen_model.quiz.terms import Term, explains
from qgen_model.text.lexicon import ARTICLES, FUNCTION_WORDS, is_ordinary
from qgen_model.text.stems import content_words
from qgen_model.text.words import question_words

Traits = dict[str, float]

_NAMING = frozenset({"called", "termed", "known", "referred", "term", "named"})
_HEDGES = frozenset(
    {"may", "might", "can", "could", "often", "some", "many", "sometimes", "should"}
)
_SUPERLATIVES = frozenset({"first", "most", "only", "main", "primary", "best", "largest"})
_PRONOUNS = frozenset({"he", "she", "him", "her", "his", "it", "they", "them", "their"})


def answer_traits(target: Target, material: Material) -> Traits:
    """Of the phrase, its sentence, and its standing in the document."""
    mention, statement = target.mention, target.statement
    parsed, span = statement.parsed, mention.span
    form, own = form_of(mention), content_words(mention.text)
    rest = statement.content - own
    before = [parsed.word(index) for index in statement.kept if index < span.start]
    after = past_brackets(statement, span.stop)
    places = material.mentions(mention.key)
    heading = statement.passage.heading
    headed = content_words(material.document.slice(heading)) if heading else frozenset()
    counts = [math.log(material.counts[stem] or 1) for stem in rest] or [0]
    rarities = [_rarity(word) for word in parsed.text(span)]
    return {
        **{f"role: {role}": target.role == role for role in ("term", "reason", "point", "event")},
        **{f"form: {name}": form == name for name in ("name", "action", "adjective", "plural")},
        "form: date": form in ("year", "date"),
        "form: number": form in NUMERIC_FORMS,
        "worth": math.log(min(target.worth, 1) + 0.01),
        "chance here": min(mention.chance, 1) ** 0.5,
        "term's worth": min(target.term.worth, 1) ** 0.5 if target.term else 0,
        "explains": explains(mention),
        "defined": bool(find_definition(statement, span)),
        "named": not _NAMING.isdisjoint(before[-4:]),
        "words": math.log(len(span)),
        "one word": len(own) < 2,
        "rarest word": max(rarities),
        "head's rarity": rarities[-1],
        "places": math.log(len(places) or 1),
        "first place": not places or places[0].statement is statement,
        "twice in the sentence": sum(at.statement is statement for at in places) > 1,
        "in the heading": bool(own) and own <= headed,
        "whole phrase": whole_phrase(statement, span) == span,
        "listed": is_listed(statement, span),
        "holds a list": not {",", "and", "or"}.isdisjoint(parsed.lower[span.start : span.stop]),
        "subject": set(before) <= ARTICLES,
        "after a modifier": parsed.tag(span.start - 1).startswith(("JJ", "NN", "VBG", "VBN", "CD")),
        "after a preposition": parsed.tag(span.start - 1) in ("IN", "TO"),
        "after of": "of" in before[-2:],
        "after be": not {"is", "are", "was", "were"}.isdisjoint(before[-2:]),
        "before a verb": after in parsed.verbs,
        "before a noun": parsed.tag(span.stop).startswith("NN") and span.stop not in parsed.verbs,
        "before a preposition": parsed.tag(span.stop) in ("IN", "TO", "WDT", "WP"),
        "before a comma": parsed.word(after) == ",",
        "before a colon": parsed.word(after) == ":",
        "ends the sentence": after >= len(statement.words) - 1,
        "ends oddly": not parsed.tag(span.stop - 1).startswith(("NN", "CD", "JJ")),
        "in brackets": before.count("(") > before.count(")"),
        "holds a pronoun": not _PRONOUNS.isdisjoint(parsed.lower[span.start : span.stop]),
        "gist": statement.gist,
        "sentence's words": math.log(len(statement.kept) or 1),
        "other words": min(len(rest), 8) / 8,
        "other words recur": float(np.mean(counts)),
        "other words are rare": float(np.mean([_rarity(word) for word in parsed.words])),
        "shares words with the heading": min(len(rest & headed), 2),
        "other names": min(3, sum(word[0].isupper() for word in parsed.words[1:])),
        "pronouns": min(3, sum(word in _PRONOUNS for word in parsed.lower)),
        "stands alone": statement.stands_alone,
        "teaches": statement.teaches,
        "example": statement.is_example,
        "speech": '"' in parsed.words or "'" in parsed.words,
        "hedged": not _HEDGES.isdisjoint(parsed.lower),
        "superlative": not _SUPERLATIVES.isdisjoint(parsed.lower),
        "figures": sum(word[0].isdigit() for word in parsed.words) > 1,
        "code": bool(re.search(r"[_=`\\{}<>]|\(\)", statement.text)),
        "opens its paragraph": statement.start <= statement.passage.start + 1,
        "bullet": statement.passage.block.kind == "list_item",
        "early": 1 / (1 + statement.number / 4),
        "story": material.is_story,
    }


def definition_traits(term: Term, mention: Mention, definition: str) -> Traits:
    """Of a definition, and of how it stands to the term at that place."""
    parsed, words = mention.statement.parsed, question_words(definition)
    last, first = words[-1].lower(), mention.span.start
    before = [parsed.word(index) for index in mention.statement.kept if index < first]
    return {
        "term's worth": min(term.worth, 0.5) ** 0.5,
        "chance here": min(mention.chance, 0.5) ** 0.5,
        "subject": set(before) <= ARTICLES,
        "named": not _NAMING.isdisjoint(before[-4:]),
        "after of": "of" in before[-2:],
        "after a modifier": parsed.tag(first - 1).startswith(("JJ", "NN", "VBG", "VBN")),
        "name": form_of(mention) == "name",
        "thin": len(content_words(definition)) < 4,
        "definition's words": math.log(len(content_words(definition)) or 1),
        "opens with an article": words[0].lower() in ARTICLES,
        "opens with a capital": definition[0].isupper(),
        "has a relative clause": not {"that", "which", "who", "when"}.isdisjoint(words),
        "shares a word with its term": bool(
            content_words(definition) & content_words(mention.text)
        ),
        "ends with its sentence": last in parsed.lower[-3:],
        "ends on a participle": last.endswith(("ed", "ing")),
    }


def wrong_answer_traits(siblings: Siblings, answer: Phrase, other: Phrase) -> Traits:
    """Of a phrase as a wrong answer: those that rank siblings, and more of meaning and use."""
    mine, theirs = answer.places[0], other.places[0]
    statements = {at.statement for at in other.places}
    asked = mine.statement.content - content_words(mine.text)
    overlaps = [len(at.content & asked) for at in statements - {mine.statement}]
    heads, openings = _head_vector(mine) @ _head_vector(theirs), _kinship(mine, theirs)
    stems = content_words(mine.text), content_words(theirs.text)
    rarities = [_rarity(at.text.split()[-1]) for at in (mine, theirs)]
    traits = dict(zip(WEIGHTS, siblings.traits(answer, other), strict=True))
    del traits["start"]
    return traits | {
        "heads' meaning": float(heads),
        "meaning squared": traits["meaning"] ** 2,
        "sentences' meaning": float(_vector(mine.statement.text) @ _vector(theirs.statement.text)),
        "same question word": openings,
        "shared stems": len(stems[0] & stems[1]) / (len(stems[0] | stems[1]) or 1),
        "same beginning": _begin_alike(*stems),
        "in the sentence": mine.statement in statements,
        "says the same elsewhere": max(overlaps, default=0) / (len(asked) or 1),
        "shared sentences": math.log1p(len(statements & {at.statement for at in answer.places})),
        "names": answer.form == "name",
        "names of like shape": answer.form == "name" and _shape(mine) == _shape(theirs),
        "both act": min(answer.acting, other.acting),
        "one acts": abs(answer.acting - other.acting),
        "both after in": min(answer.locating, other.locating),
        "one after in": abs(answer.locating - other.locating),
        "both defined": all(each.term and each.term.definition for each in (answer, other)),
        "same heading": mine.statement.passage.heading == theirs.statement.passage.heading,
        "its rarity": rarities[1],
        "unlike rarity": abs(rarities[0] - rarities[1]),
        "answer's rarity": rarities[0],
        "answer recurs": math.log(min(len(answer.places), 20)),
        "answer explained": explains(mine),
        "it is explained": explains(theirs),
        "it is one word": len(other.key) == 1,
        "unlike lengths": abs(len(answer.key) - len(other.key)),
        "answer in a list": siblings.is_in_a_list(answer),
        "answer defined here": bool(find_definition(mine.statement, mine.span)),
        "story": siblings.material.is_story,
    }


def _rarity(word: str) -> float:
    """From 0 for the commonest words to 1 for one that no list has."""
    return 1 - min(zipf_frequency(word, "en"), 7) / 7 if word[0].isalpha() else 0.3


def _begin_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """As "Islam" and "Islamists" do."""
    return not {stem[:5] for stem in one - other}.isdisjoint(stem[:5] for stem in other - one)


def _shape(mention: Mention) -> list[tuple[bool, bool]]:
    words = mention.text.split()
    return [(is_ordinary(word), word.isupper()) for word in (words[0], words[-1])]


@functools.lru_cache(maxsize=2**10)
def _vector(text: str) -> np.ndarray:
    words = [word for word in question_words(text) if word.lower() not in FUNCTION_WORDS]
    vector = shipped_terms().vectors.embed(words).sum(0)
    return np.asarray(vector / (np.linalg.norm(vector) or 1))


def _head_vector(mention: Mention) -> np.ndarray:
    return _vector(mention.text.partition(" of ")[0].split()[-1])


def _kinship(one: Mention, other: Mention) -> float:
    """The Bhattacharyya coefficient: how alike the questions for the two would open."""
    mine, theirs = _openings(one), _openings(other)
    return 0.7 if mine is None or theirs is None else float(np.sqrt(mine * theirs).sum())


def _openings(mention: Mention) -> np.ndarray | None:
    """How the answer finder expects its question to open: with "who", "where" and so on."""
    statement, (start, end) = mention.statement, mention.bounds
    return _openings_in(statement.text, start - statement.start, end - statement.start)


@functools.lru_cache(maxsize=2**10)
def _openings_in(sentence: str, start: int, end: int) -> np.ndarray | None:
    found = shipped_finder().describe(sentence, start, end)
    return found.openings if found else None
