"""A claim: a sentence as it stands, or with a sibling in the place of its term."""

import zlib

from qgen_model.quiz.forms import form_of
from qgen_model.quiz.gaps import gap_soundness, with_gap_filled
from qgen_model.quiz.questions import BLANK, FALSE, TRUE, QuizQuestion
from qgen_model.quiz.targets import Target
from qgen_model.quiz.terms import explains
from qgen_model.quiz.workshop import Workshop

# Where many phrases would fill the gap, the claim is trivial, or still true with a sibling in it.
_LEAST_SOUNDNESS = 0.55
_LEAST_EXPLANATION = 0.5
_GENDERED = frozenset({"he", "she", "him", "her", "his", "himself", "herself"})


def make(target: Target, workshop: Workshop) -> QuizQuestion | None:
    """Both answers come from sentences that allow either, so a claim's look does not tell."""
    mention = target.mention
    is_story = workshop.material.is_story
    if gap_soundness(target, is_story) < _LEAST_SOUNDNESS / (1 + target.is_chosen):
        return None
    if is_story and not _GENDERED.isdisjoint(mention.statement.parsed.lower):
        return None  # Another person would not fit the pronoun.
    if not (is_story or target.is_chosen or _is_about_a_concept(target)):
        return None
    if not (wrong := workshop.wrong.choose(mention, with_gap_filled(mention, BLANK), most=1)):
        return None
    true = with_gap_filled(mention, mention.text)
    answers = [item.answer for item in workshop.kept if item.kind == "true-false"]
    lead = answers.count(TRUE) - answers.count(FALSE)
    is_true = lead < 0 if lead else bool(zlib.crc32(true.encode()) % 2)
    fields = {
        "question": true if is_true else with_gap_filled(mention, wrong[0].text),
        "answer": TRUE if is_true else FALSE,
        "correction": None if is_true else true,
    }
    score = workshop.gap_score(target) * min(1, 0.4 + wrong[0].merit)
    own = {"kind": "true-false", "other_answers": [], "score": score}
    return target.unasked().model_copy(update=fields | own)


def _is_about_a_concept(target: Target) -> bool:
    """With a name in passing, a true claim is trivia and a false one nonsense."""
    mention = target.mention
    least = _LEAST_EXPLANATION * (1.5 if form_of(mention) == "name" else 1)
    return target.term is not None and explains(mention) >= least
