"""Training the copy model on a tiny seeded T5."""

import pytest

from qgen_model import InputError, QuestionGenerator
from qgen_model.core.folder import read_card, read_weights
from qgen_model.models.catalog import prepare_model
from qgen_model.models.recipes import parse_recipe
from qgen_model.models.train import train
from qgen_model.training import likelihood
from qgen_model.training.run import Run
from tests.qgen_model.tiny_backbones import write_t5

DOCUMENT = "The mill opened in 1921."
FOCUSED = f"{DOCUMENT},When was the mill opened?,1921\n"
VAGUE = f"{DOCUMENT},When was it?,1921\n"


def train_on(rows, folder, max_steps=None, **more):
    for split in ("train", "dev"):
        (folder / f"{split}.csv").write_text("context,question,answer\n" + rows)
    options = {
        "system": "t5",
        "least_focus": 0.3,
        "backbone": {"repository": str(write_t5(folder / "backbone")), "revision": "main"},
        "network": {"lora_rank": 4, "dropout": 0},
        "training": {"epochs": 60, "batch_size": 1, "learning_rate": 0.02},
    }
    train(parse_recipe(options | more, "tiny"), Run(folder, folder / "model", max_steps))
    return folder / "model"


@pytest.mark.slow
def test_it_learns_from_the_focused_questions_alone(tmp_path):
    model = train_on(FOCUSED + VAGUE, tmp_path)
    assert read_card(model).training.examples == 1
    prepare_model(model)
    asked = QuestionGenerator.load(model).generate(DOCUMENT, 19, 23)
    assert asked.questions[0].text.endswith(" the mill opened?")


def test_with_a_frozen_encoder_it_learns_to_copy_a_bare_verb_from_under_a_heading(tmp_path):
    document = f"# Zug\n\n{DOCUMENT}"
    model = train_on(
        f'"{document}",When did the Zug mill open?,1921\n',
        tmp_path,
        network={"lora_rank": 4, "dropout": 0, "frozen_encoder": True},
        window={"heading": True},
        copying={"copy_only": True},
        mix={"questions": 1},
        bare_verbs=True,
    )
    assert not any("encoder" in name for name in read_weights(model))
    generator = QuestionGenerator.load(model)
    asked = generator.generate(document, 26, 30)
    sources = {
        token.text: document[span.start : span.end]
        for token in asked.questions[0].tokens
        if token.copied_from is not None and (span := asked.source[token.copied_from])
    }
    assert sources.items() >= {"Zug": "Zug", "open": "opened"}.items()
    assert generator.generate(document, 26, 30, window={"before": 0}).source[0].start == 7


@pytest.mark.slow
def test_a_later_stage_thaws_the_encoder_and_starts_where_the_first_ended(tmp_path):
    network = {"lora_rank": 4, "dropout": 0}
    first = train_on(FOCUSED, tmp_path, 5, network=network | {"frozen_encoder": True})
    first = first.rename(tmp_path / "first")
    second = train_on(FOCUSED, tmp_path, 30, start_from=str(first))
    ended, started = (read_card(each).curves["dev loss"] for each in (first, second))
    assert started[0][1] == pytest.approx(ended[-1][1], abs=0.02)
    assert read_weights(second)["answer_vector"].any()


def test_data_without_a_focused_question_is_refused_by_the_option(tmp_path):
    with pytest.raises(InputError, match="least_focus"):
        train_on(VAGUE, tmp_path)


def test_a_bounded_run_chooses_among_all_the_questions(tmp_path, monkeypatch):
    tasks = []
    monkeypatch.setattr(likelihood, "_LEAST_EXAMPLES", 1)
    monkeypatch.setattr(likelihood, "fit", lambda network, task, *_: tasks.append(task))
    train_on(VAGUE + FOCUSED + FOCUSED.replace("When", "What year"), tmp_path, max_steps=1)
    assert tasks[0].examples == 2
