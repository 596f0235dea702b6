"""The shipped judges, and the tables that they were fitted on."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks import judges as fitting
from qgen_model.documents.plain import describe
from qgen_model.quiz import judges
from qgen_model.quiz.making import QuizMaker
from qgen_model.quiz.writer import QuestionWriter
from tests.qgen_model.quiz.test_making import LESSON, Generator


def test_the_shipped_weights_are_what_the_labels_give(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "WEIGHTS_FILE", tmp_path / "judges.json")
    assert CliRunner().invoke(fitting.main, ["--write"]).exit_code == 0
    fitted, shipped = (json.loads(each.WEIGHTS_FILE.read_bytes()) for each in (fitting, judges))
    assert fitted.keys() == shipped.keys()
    for judge, labels in shipped.items():
        for label, weights in labels.items():
            assert fitted[judge][label] == pytest.approx(weights, abs=0.05)


def test_a_fit_recovers_the_chances_that_made_its_labels():
    random = np.random.default_rng(0)
    trait = random.normal(5, 10, (4000, 1))
    is_first = random.random(4000) < 1 / (1 + np.exp(1 - 0.2 * trait[:, 0]))
    weights = fitting.fit(trait, np.column_stack([is_first, ~is_first]).astype(float))
    assert weights[:, 0] - weights[:, 1] == pytest.approx([-1, 0.2], rel=0.15)


def test_a_defined_term_promises_more_than_a_word_of_an_example():
    workshop = QuizMaker(describe(LESSON), QuestionWriter(Generator(), None), 1).workshop
    promises = {each.mention.text: workshop.promise(each) for each in reversed(workshop.targets)}
    assert promises["osmosis"] > 0.6 > 0.3 > promises["Tamika"]
