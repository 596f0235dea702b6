"""What search charges for a question that does not say what it asks."""

import pytest

from qgen_model.data.word_vocabulary import SPECIAL_WORDS, WordVocabulary
from qgen_model.decoding.vagueness import vagueness_cost


@pytest.mark.parametrize(
    "question, cost",
    [
        ("Descale the kettle in summer ?", 2),
        ("Descale the kettle in summer", 0),
        ("Descale the kettle how often ?", 0),
        ("Did he descale the kettle ?", 4),
    ],
)
def test_a_question_that_ends_without_a_question_word_is_charged(question, cost):
    charge = vagueness_cost(WordVocabulary(list(SPECIAL_WORDS), None), 2)
    assert charge(tuple((word,) for word in question.split())) == cost
