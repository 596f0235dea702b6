"""Fill in the blank, from a sentence that stands alone and holds the answer once."""

from qgen_model.quiz.gaps import with_gap_filled
from qgen_model.quiz.questions import BLANK, QuizQuestion
from qgen_model.quiz.targets import Target
from qgen_model.quiz.workshop import Workshop


def make(target: Target, workshop: Workshop) -> QuizQuestion | None:
    if not (score := workshop.gap_score(target)):
        return None
    text = with_gap_filled(target.mention, BLANK)
    return target.unasked().model_copy(update={"kind": "blank", "question": text, "score": score})
