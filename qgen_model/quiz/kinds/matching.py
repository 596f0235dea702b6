"""Terms to match to their definitions. Each pair is also a card."""

from qgen_model.quiz.questions import FEWEST_PAIRS, Pair, QuizQuestion, matched
from qgen_model.quiz.targets import Target
from qgen_model.quiz.terms import CHOSEN_WORTH, KEY_TERM_WORTH, Term
from qgen_model.quiz.workshop import Workshop, definition_score
from qgen_model.text.stems import content_words

_PAIRS = 4
_LONGEST_DEFINITION_WORDS = 26
_MOST_SHARED_WORDS = 0.7
_LEAST_DEFINITION_SCORE = 0.5


def make(target: Target, workshop: Workshop) -> QuizQuestion | None:
    """The target's term with its nearest siblings, so that the match takes knowing."""
    if not (first := target.term) or not _can_pair(first) or first.places[0] is not target.mention:
        return None
    chosen = [first]
    siblings = workshop.siblings
    for _, phrase in siblings.ranked(siblings.phrase_at(target.mention)):
        term = phrase.term
        if not term or not _can_pair(term) or workshop.has_asked(term.places[0]):
            continue
        if len(chosen) < _PAIRS and not any(_are_confusable(term, other) for other in chosen):
            chosen.append(term)
    if len(chosen) < FEWEST_PAIRS:
        return None
    pairs = sorted(map(_pair, chosen), key=lambda pair: pair.place)
    fields = {"question": "Match each term to its definition.", "answer": matched(pairs)}
    own = {
        "kind": "matching",
        "pairs": pairs,
        "other_answers": [],
        "score": min(map(_score, chosen)) ** 0.5,
    }
    return target.unasked().model_copy(update=fields | own)


def _can_pair(term: Term) -> bool:
    words = (term.definition or "").split()
    if term.worth < KEY_TERM_WORTH or not 0 < len(words) <= _LONGEST_DEFINITION_WORDS:
        return False
    return term.worth >= CHOSEN_WORTH or _score(term) >= _LEAST_DEFINITION_SCORE


def _score(term: Term) -> float:
    return definition_score(term, term.places[0], term.definition or "")


def _are_confusable(one: Term, other: Term) -> bool:
    first, second = (content_words(term.definition or "") for term in (one, other))
    is_kind = set(one.key) <= set(other.key) or set(other.key) <= set(one.key)
    return is_kind or len(first & second) > _MOST_SHARED_WORDS * len(first | second)


def _pair(term: Term) -> Pair:
    place = term.places[0]
    source = place.statement.rewritten()
    return Pair(
        term=term.text, definition=term.definition or "", source=source, place=place.bounds[0]
    )
