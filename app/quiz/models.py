"""The pool's models, as a quiz needs them."""

from app import pool
from app.settings import current_settings
from qgen_model.quiz.writer import QuestionWriter

BEST_MODEL = "ace-t5-large"


def preferred_model() -> str | None:
    """What the pages choose once it is ready, unless the operator has named a model."""
    return None if current_settings().model else BEST_MODEL


def writer(model: str | None) -> QuestionWriter:
    """A request keeps the turn that it takes last, so that is the slower model's."""
    checker = pool.reader()
    return QuestionWriter(pool.generator(model), checker)
