"""A question with its right answer among wrong ones."""

from statistics import fmean

from qgen_model.quiz.questions import MAX_WRONG_ANSWERS, QuizQuestion
from qgen_model.quiz.targets import Target
from qgen_model.quiz.workshop import Workshop
from qgen_model.quiz.wrong_answers import FEWEST_WRONG_ANSWERS, cased_like

_COST_OF_FEWER = 0.92
_FULL_MERIT = 0.75


def make(target: Target, workshop: Workshop) -> QuizQuestion | None:
    if target.is_clause or len(workshop.wrong.rivals(target.mention)) < FEWEST_WRONG_ANSWERS:
        return None  # Before a question is written for nothing.
    if not (item := workshop.question_for(target)):
        return None
    wrong = workshop.wrong.choose(target.mention, item.question)
    if len(wrong) < FEWEST_WRONG_ANSWERS:
        return None
    merit = min(1, fmean(each.merit for each in wrong) / _FULL_MERIT) ** 0.5
    score = (item.score or 0) * merit * _COST_OF_FEWER ** (MAX_WRONG_ANSWERS - len(wrong))
    return item.changed(
        wrong_answers=[cased_like(each.text, target.mention) for each in wrong], score=score
    )
