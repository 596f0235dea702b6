import json

import pytest
from click.testing import CliRunner

from app.cli import qgen
from app.examples import EXAMPLES
from qgen_model.commands import _quizzes
from qgen_model.corpus.making import QuizWorker
from qgen_model.generator import QuestionGenerator


@pytest.fixture(autouse=True)
def ace(monkeypatch, loaded_models):
    """Loaded once for all the tests."""
    if "ace" not in loaded_models:
        loaded_models["ace"] = QuestionGenerator.load("ace")
    monkeypatch.setattr(_quizzes, "load_generator", {"ace": loaded_models["ace"]}.__getitem__)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "texts"
    (folder / "more").mkdir(parents=True)
    (folder / "a.txt").write_text(EXAMPLES[0].text)
    (folder / "b.pdf").write_text("Not a PDF.")
    (folder / "more" / "c.TXT").write_text(EXAMPLES[2].text)
    (folder / "photo.jpg").write_text("Passed over in silence.")
    return folder


def quiz(source, out, format_name="squad", *options):
    arguments = [str(source), "--count", "2", "--format", format_name, "--out", str(out)]
    return CliRunner().invoke(
        qgen, ["quiz", *arguments, *map(str, options)], catch_exceptions=False
    )


def test_a_file_gives_questions_with_true_offsets_and_says_which_reader_checked(folder):
    result = quiz(folder / "a.txt", out := folder / "quiz.json")
    assert "Wrote 2 questions" in result.stdout
    assert "qgen models get reader" in result.stderr
    [article] = json.loads(out.read_bytes())["data"]
    for paragraph in article["paragraphs"]:
        assert paragraph["context"] in EXAMPLES[0].text
        for [answer] in (entry["answers"] for entry in paragraph["qas"]):
            assert paragraph["context"].startswith(answer["text"], answer["answer_start"])


def test_a_refusal_leaves_the_output_and_the_document_alone(folder):
    (out := folder / "quiz.json").write_text("earlier")
    assert "damaged" in quiz(folder / "b.pdf", out).stderr
    assert "document itself" in quiz(folder / "a.txt", folder / "a.txt").stderr
    (folder / "empty").mkdir()
    assert "holds no text" in quiz(folder / "empty", out).stderr
    assert (out.read_text(), (folder / "a.txt").read_text()) == ("earlier", EXAMPLES[0].text)


def test_a_folder_streams_reports_a_bad_file_and_resumes(folder, monkeypatch):
    out, made, make = folder / "quiz.txt", [], QuizWorker.make

    def make_until_stopped(worker, source, progress):
        made.append(source.id)
        if len(made) == 2:
            assert out.read_text().count("::a.txt") == 2
            raise KeyboardInterrupt
        return make(worker, source, progress)

    monkeypatch.setattr(QuizWorker, "make", make_until_stopped)
    assert quiz(folder, out, "gift").exit_code == 1
    with (folder / "quiz.txt.journal").open("a") as journal:
        journal.write('\n{"key": "cut sh')

    result = quiz(folder, out, "gift")
    assert made == ["a.txt", "more/c.TXT", "more/c.TXT"]
    assert "b.pdf: skipped. The file is damaged" in result.stderr
    assert "4 questions from 2 of 3 files" in result.stdout
    assert out.read_text().count("[plain]") == 4

    (folder / "a.txt").write_text(EXAMPLES[1].text)
    quiz(folder, out, "gift")
    assert made[3:] == ["a.txt"]


def test_kinds_and_terms_are_chosen_and_what_is_left_out_is_told(tmp_path):
    text = "Silt is fine mud that a river carries. A levee is a bank that holds back a flood."
    (source := tmp_path / "rivers.txt").write_text(text)
    (terms := tmp_path / "terms.txt").write_text("Levees\nweir")
    options = ["--kinds", "blank", "--terms", terms, "--count", "1"]
    result = quiz(source, out := tmp_path / "cards.txt", "quizlet", *options)
    assert out.read_text() == "A(n) _____ is a bank that holds back a flood.\tlevee\n"
    assert "Not in the text, in rivers: weir." in result.stderr
    refused = quiz(source, out, "kahoot", *options)
    assert refused.exit_code == 1
    assert "Kahoot leaves out “A(n) _____" in refused.stderr
    assert "no page numbers" in quiz(source, out, "csv", "--pages", "2").stderr
