"""The questions that a mix takes from SQuAD, stories and textbooks."""

import pytest

from qgen_model import InputError
from qgen_model.core.options import Window
from qgen_model.core.recipe import Mix
from qgen_model.data import written
from qgen_model.data.textbook_questions import textbook_examples
from qgen_model.datasets.textbooks import Section, load_textbooks
from qgen_model.text.writing import join_words
from qgen_model.training.mix import mixed_pairs

STORY = "The miller fed the goose barley in the yard."
SECTION = Section(
    id="mills/1",
    title="Mills",
    text="Every mill has a sluice. A sluice is a gate that controls the flow of water.\n\n"
    "## Stones\n\nThe upper stone of a mill turns, and is called the runner.",
    key_terms=[],
    objectives=[],
    summary="",
    glossary=[
        {"term": "sluice", "definition": "gate (of wood) that controls water flow; also a channel"},
        {"term": "runner", "definition": "turns above the lower stone"},
        {"term": "mill", "definition": "building where farmers sell their grain"},
    ],
    multiple_choice=[
        {
            "question": "The upper stone is called the ________.",
            "options": ["bed", "runner"],
            "answer": 1,
        },
        {"question": "Which of the following turns?", "options": ["runner", "bed"], "answer": 0},
        {"question": "What turns the stone?", "options": ["wind", "oxen"], "answer": 0},
    ],
    open_questions=[],
)


@pytest.fixture
def data(tmp_path):
    questions = [
        "What did the miller feed the goose?",
        "What did the miller feed the goose in the yard?",
        "What did he feed the goose?",
        "What did Quennevaux feed the goose?",
        "Which cereal crop fattens poultry?",
    ]
    rows = "context,question,answer\n" + "".join(f"{STORY},{each},barley\n" for each in questions)
    (tmp_path / "stories").mkdir()
    (tmp_path / "stories" / "train.csv").write_text(rows)
    (books := tmp_path / "textbooks" / "train").mkdir(parents=True)
    (books / "mills.jsonl").write_text(SECTION.model_dump_json() + "\n")
    return tmp_path


def taken(data, count, **mix):
    pairs = mixed_pairs(Mix(squad=0, questions=count, **mix), Window(), 0, data, "train", count)
    return [join_words(pair.question) for pair in pairs]


def test_a_textbook_gives_the_questions_that_its_text_supports_at_the_telling_mention():
    examples = textbook_examples(SECTION)
    assert [(each.question, each.context[each.answer_start :][:11]) for each in examples] == [
        ("The upper stone is called what?", "runner."),
        ("What is the term for the gate that controls water flow?", "sluice is a"),
    ]


def test_vague_and_unsupported_questions_are_left_out(data):
    assert set(taken(data, 6, stories=1)) == {
        "What did the miller feed the goose?",
        "What did the miller feed the goose in the yard?",
    }


def test_the_weights_share_out_the_questions_and_a_later_stage_takes_the_next(data):
    assert ["goose" in each for each in taken(data, 4, stories=3, textbooks=1)] == [1, 1, 1, 0]
    assert taken(data, 1, stories=1) + taken(data, 1, stories=1, skip=1) == taken(
        data, 2, stories=1
    )


def test_a_written_question_is_put_to_the_text_with_its_digest(data, monkeypatch):
    (data / "train.csv").write_text("context,question,answer\nGeese honk.,Who honks?,Geese\n")
    rows = f"{written.digest(STORY)},25,31,What did the miller give the goose?\n0000,0,1,Why?\n"
    (data / "own" / "train.csv").parent.mkdir()
    (data / "own" / "train.csv").write_text(rows)
    monkeypatch.setattr(written.resources, "files", lambda name: data / "own")
    assert [each.answer for each in written.written_examples("train", [STORY])] == ["barley"]
    assert taken(data, 2, written=1) == ["What did the miller give the goose?"] * 2
    with pytest.raises(InputError, match="No question of written"):
        taken(data, 2, written=1, written_about=["squad", "textbooks"])


def test_a_missing_or_damaged_textbook_is_named(data):
    with pytest.raises(InputError, match="holds no textbook"):
        load_textbooks(data, "dev")
    (data / "textbooks" / "train" / "other.jsonl").write_text('\n{"id": "x"}')
    with pytest.raises(InputError, match=r"Line 2 of .*other.jsonl.*title field required"):
        load_textbooks(data, "train")
