"""Training on the reader's verdicts, with a tiny T5 and a tiny reader."""

import numpy as np
import pytest

from qgen_model import InputError, QuestionGenerator
from qgen_model import folder as folders
from qgen_model.data.examples import load_split
from qgen_model.data.source import Source
from qgen_model.inference.catalog import prepare_model
from qgen_model.inference.reader import Reader
from qgen_model.recipe import parse_recipe
from qgen_model.systems import t5
from qgen_model.text.window import Window, cut_passage
from qgen_model.training.ranking import make_contest
from qgen_model.training.run import Run, train
from qgen_model.training.wordings import Wording, collect_wordings
from tests.qgen_model.tiny_backbones import write_ace_t5, write_distilbert, write_reader, write_t5

ROWS = """context,question,answer
The mill made paper.,What made paper?,mill
The tram carried paper.,What carried paper?,tram
"""


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    prepare_model(write_ace_t5(folder / "start", write_t5(folder / "t5")))
    prepare_model(write_reader(folder / "reader", write_distilbert(folder / "bert")))
    for split in ("train", "dev"):
        (folder / f"{split}.csv").write_text(ROWS)
    return folder


def contest(place, f1s, **options):
    source = Source(t5.load(place / "start").symbols, cut_passage("The mill.", 4, 8, Window()))
    verbs = ["opened", "made", "carried", "was", "did"]
    wordings = [Wording(["What", verb, "?"], -2, f1) for verb, f1 in zip(verbs, f1s, strict=False)]
    return make_contest(source, ["What", "made", "?"], wordings, t5.Ranking(**options))


def test_the_wanted_odds_follow_the_reader_and_the_reference(place):
    f1s = [0.5, 0.5, 0.5, 0.1, 0.9]
    best, worst, first, second = contest(place, f1s, temperature=0.4, bleu_weight=0).wanted
    assert (best / first, first / worst, first / second) == pytest.approx((np.e, np.e, 1))
    *_, first, like_the_reference = contest(place, f1s).wanted
    assert like_the_reference > 2 * first


@pytest.mark.parametrize("f1s", [[0.9, 0.85, 0.9, 0.88], [0.1, 0.9]])
def test_wordings_that_are_alike_or_few_are_left_out(place, f1s):
    assert contest(place, f1s) is None


def test_stored_wordings_are_not_written_again_and_a_cut_line_is(place, tmp_path):
    examples, store = load_split(place, "train"), tmp_path / "store.jsonl"
    whole = collect_wordings(examples, place / "start", place / "reader", 4, store)
    assert all(0 <= wording.f1 <= 1 for wording in whole[0]) and len(whole[0]) > 1
    store.write_bytes(store.read_bytes()[:-9])
    assert collect_wordings(examples, place / "start", place / "reader", 4, store) == whole
    assert collect_wordings(examples, tmp_path / "none", tmp_path / "none", 4, store) == whole


def recipe(place, **changes):
    options = folders.read_recipe(place / "start").model_dump(mode="json", exclude_none=True)
    options["network"] |= {"dropout": 0, "precision": "float32"}
    options |= {
        "start_from": str(place / "start"),
        "ranking": {"reader": str(place / "reader"), "least_gap": 0.01, "weight": 3},
        "training": {"epochs": 30, "batch_size": 2, "learning_rate": 0.003, "check_every": 30},
    }
    return parse_recipe(options | changes, "tiny")


def test_training_raises_the_wordings_that_the_reader_prefers(place, monkeypatch):
    monkeypatch.setattr(
        Reader, "expected_f1", lambda _, text, asked, *span: sum(asked.encode()) % 7 / 6
    )
    train(recipe(place), Run(place, place / "ranked"))
    prepare_model(place / "ranked")
    (_, before), (_, after) = folders.read_card(place / "ranked").curves["dev loss"]
    assert after < before / 2
    assert QuestionGenerator.load(place / "ranked").generate("The mill opened.", 4, 8).questions


def test_ranking_needs_a_model_to_start_from(place):
    with pytest.raises(InputError, match="start_from"):
        recipe(place, start_from="")
