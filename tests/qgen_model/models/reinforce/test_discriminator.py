import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.stats import mannwhitneyu

from qgen_model.core.errors import InputError, ModelError
from qgen_model.core.folder import PRETRAINED, read_card, read_weights
from qgen_model.core.recipe import read_options
from qgen_model.datasets.examples import Example, load_split
from qgen_model.evaluation import judges
from qgen_model.evaluation.outputs import Outputs
from qgen_model.evaluation.scores import evaluate
from qgen_model.layers.weights import get_weights
from qgen_model.models import helpers
from qgen_model.models.discriminator import loading
from qgen_model.models.discriminator.on_bert import ANSWER, CONTEXT, CONTINUING, NEW, SHARED
from qgen_model.models.discriminator.system import DISCRIMINATOR
from qgen_model.models.discriminator.training import roc_curve
from qgen_model.models.recipes import load_recipe, parse_recipe
from qgen_model.models.train import train
from qgen_model.training.run import Run

EXAMPLE = Example("1", "", "The king built the wall in 1821.", "", 27, 31)


@pytest.fixture(scope="module")
def installed(discriminator_recipe, data, tmp_path_factory):
    """The folder in `QGEN_HOME` that a run left, which had enough steps for its helper."""
    home, out = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("run")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QGEN_HOME", str(home))
        helpers.find_or_train(str(discriminator_recipe), DISCRIMINATOR, Run(data, out, 100))
    return home / "models" / "discriminator"


@pytest.fixture(scope="module")
def discriminator(installed):
    return loading.load(installed)


@pytest.mark.slow
def test_it_learns_what_only_people_ask_and_reports_on_other_articles(installed):
    ((name, scores),) = read_card(installed).scores.items()
    curve = np.loadtxt(installed / "roc.csv", delimiter=",", skiprows=1)

    # The generator keeps to one of three openings, so a third of people's cannot be told from it.
    assert scores["accuracy"] > 70
    assert scores["people_score"] > scores["generated_score"] + 20
    assert 100 * np.trapezoid(curve[:, 2], curve[:, 1]) == pytest.approx(scores["roc_auc"], abs=0.1)
    assert 0 < int(name.split()[0]) < 2 * 36


@pytest.mark.slow
def test_a_whole_helper_is_reused(installed, discriminator_recipe, data, tmp_path, monkeypatch):
    monkeypatch.setenv("QGEN_HOME", str(installed.parents[1]))
    run = Run(data, tmp_path)
    assert helpers.find_or_train(str(discriminator_recipe), DISCRIMINATOR, run) == installed
    assert not list(tmp_path.iterdir())


def test_a_helper_of_another_kind_is_refused(data, tmp_path):
    with pytest.raises(InputError, match="not a discriminator"):
        helpers.find_or_train("reward-lm", DISCRIMINATOR, Run(data, tmp_path))


@pytest.mark.slow
def test_case_spacing_and_closing_marks_are_hidden(discriminator):
    forms = ["When did the king build?", "when  did the KING build ?", " When did the king build."]
    ids = discriminator.batch([(EXAMPLE, form) for form in forms])["ids"]
    assert (ids == ids[0]).all()
    assert 1 not in ids[0, :8]  # No piece of the question is unknown.


@pytest.mark.slow
def test_the_answer_stays_in_sight_however_long_the_rest(discriminator):
    context = "the mill . " * 500 + "river" + " the mill ." * 500
    example = Example("1", "", context, "", 5500, 5505)
    batch = discriminator.batch([(example, "what " * 500), (example, ""), (example, "\ud800")])
    assert batch["ids"].shape == (3, 36)
    assert (batch["parts"] == ANSWER).sum(1).tolist() == [1, 1, 1]
    assert (batch["parts"][0] < CONTEXT).sum() == 14


@pytest.mark.slow
def test_the_questions_pieces_say_whether_the_context_holds_them(discriminator):
    example = Example("1", "", "the mill . river", "", 11, 16)
    parts = discriminator.batch([(example, "what mill the mill")])["parts"][0]
    assert parts[1:5].tolist() == [NEW, SHARED, SHARED, CONTINUING]


def test_a_random_start_takes_no_weight_from_the_reader(discriminator_recipe, backbone):
    recipe = load_recipe(discriminator_recipe)
    network = recipe.network.model_copy(update={"start": "random"})
    pieces = [
        loading.build(each).network.bert.pieces
        for each in (recipe, recipe.model_copy(update={"network": network}))
    ]
    assert [each.trainable for each in pieces] == [False, True]
    stored = load_file(backbone / "model.safetensors")
    reader = stored["distilbert.embeddings.word_embeddings.weight"]
    assert [np.array_equal(each.embeddings.numpy(), reader) for each in pieces] == [True, False]


@pytest.mark.slow
def test_evaluate_gives_its_mean_or_says_how_to_train_it(installed, discriminator, data, home):
    examples = load_split(data, "dev")[:6]
    outputs = Outputs(examples, [example.question for example in examples])
    judges.load_once.cache_clear()
    with pytest.raises(ModelError, match="qgen train discriminator"):
        evaluate(outputs, ["discriminator"])

    shutil.copytree(installed, home / "models" / "discriminator")
    found = evaluate(outputs, ["discriminator"]).as_json()["discriminator"]
    judges.load_once.cache_clear()
    assert found == pytest.approx(100 * discriminator.probabilities(outputs.pairs).mean(), abs=1e-3)


def test_the_area_under_the_curve_is_the_chance_of_ranking_a_pair_rightly():
    random = np.random.default_rng(0)
    human, generated = random.integers(2, 9, 30) / 10, random.integers(0, 7, 20) / 10
    curve = roc_curve(human, generated)
    assert curve[[0, -1], 1:].tolist() == [[0, 0], [1, 1]]
    expected = mannwhitneyu(human, generated).statistic / (30 * 20)
    assert np.trapezoid(curve[:, 2], curve[:, 1]) == pytest.approx(expected)


def on_qanet(**options):
    return parse_recipe(read_options("discriminator-qanet") | options, "test")


@pytest.mark.slow
def test_on_qanet_it_learns_what_only_people_ask(generator, data, tmp_path):
    recipe = on_qanet(
        generator=str(generator),
        answers=48,
        qanet={"units": 16, "embedding_convolutions": 1, "blocks": 1, "convolutions": 0},
        network={"start": "random", "pieces": 16},
        training={"epochs": 20, "batch_size": 32, "learning_rate": 0.01, "dev_examples": 36},
    )
    train(recipe, Run(data, tmp_path))
    (scores,) = read_card(tmp_path).scores.values()
    assert scores["accuracy"] > 70

    forms = ["When did the king build it?", "when did the  KING build it ."]
    cases = [(EXAMPLE, form) for form in [*forms, "", "what " * 500]]
    first, second, *others = loading.load(tmp_path).probabilities(cases)
    assert first == pytest.approx(second)
    assert np.isfinite(others).all()


def test_on_qanet_it_starts_from_the_shipped_readers_weights_or_says_why_not():
    reader, name = read_weights(PRETRAINED / "qanet"), "fuse.0"
    assert (get_weights(loading.build(on_qanet()).network)[name] == reader[name]).all()
    random = loading.build(on_qanet(network={"start": "random"}))
    assert (get_weights(random.network)[name] != reader[name]).any()
    with pytest.raises(InputError, match="not a QANet of the size"):
        loading.build(on_qanet(qanet={"units": 8, "blocks": 1}))
    with pytest.raises(InputError, match="either"):
        on_qanet(qanet=None)
