"""The library's functions, as its page shows them."""

import json
import pickle
import re
from itertools import pairwise
from pathlib import Path

import pytest
from lxml import html

import qgen_model
from app.examples import EXAMPLES
from qgen_model import (
    Generation,
    InputError,
    ModelError,
    QuestionGenerator,
    check_question,
    evaluate,
    make_quiz,
    read_document,
    suggest_answers,
)
from qgen_model.models.reading import load_reader
from qgen_model.quiz import suggestions
from tests.qgen_model.tiny_backbones import write_distilbert, write_reader

PAGE = (Path(__file__).parents[2] / "docs" / "library.md").read_text("utf-8")
TEXT = "The <b>bridge</b> over the Wyre, designed by Zofia Krasnodębska, was finished in 1921."
ROWS = [{"id": "a", "context": TEXT, "question": "When was it finished?", "answer": "1921"}]


@pytest.fixture(scope="module")
def ace():
    return QuestionGenerator.load("ace")


def test_the_page_names_all_that_is_offered_and_its_example_runs(tmp_path, monkeypatch):
    assert [name for name in qgen_model.__all__ if f"`{name}" not in PAGE] == []
    monkeypatch.chdir(tmp_path)
    Path("chapter.txt").write_text(EXAMPLES[0].text)
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE)[1], found := {})
    assert len(found["replies"]) == 3 and all(reply.questions for reply in found["replies"])
    assert Path("quiz.txt").read_text().count("[plain]") == len(found["quiz"].questions) == 5
    assert found["scores"]["f1"] > 0


def test_suggestions_cover_a_long_text_with_offsets_in_it_as_given(monkeypatch):
    monkeypatch.setattr(suggestions, "STRETCH_CHARACTERS", 400)
    text = "  " + "\r\n\r\n\r\n".join(example.text for example in EXAMPLES[:3])
    answers = suggest_answers(text)
    assert all(text[each.start : each.end] == each.text for each in answers)
    assert all(one.end <= other.start for one, other in pairwise(answers))
    assert answers[0].start < 400 and answers[-1].end > len(text) - 400
    assert suggest_answers("") == []


def test_a_quiz_reports_progress_says_what_it_lacks_and_exports(ace, tmp_path):
    (path := tmp_path / "a.txt").write_text(EXAMPLES[0].text)
    document, shares = read_document(str(path)), []
    with pytest.warns(UserWarning) as caught:
        quiz = make_quiz(
            document,
            2,
            ace,
            kinds="short,blank",
            terms=["weir"],
            title="One",
            progress=lambda share, message: shares.append(share),
        )
    assert shares == [0, 0.5] and {item.reader for item in quiz.questions} == {"qanet", None}
    assert "weir" in str(caught[0].message)
    out = tmp_path / "rows.jsonl"
    assert quiz.export(out, "jsonl") == []
    for row in map(json.loads, out.read_text().splitlines()):
        assert document.text[row["answer_start"] : row["answer_end"]] == row["answer"]
    [line] = quiz.export(out, "squad")
    assert "leaves out item" in line and json.loads(out.read_bytes())["data"][0]["title"] == "One"
    with pytest.raises(InputError, match="one of anki"):
        quiz.export(out, "pdf")
    assert max(len(repr(each)) for each in (quiz, document, *quiz.questions)) < 400


def test_the_readers_check_gets_its_model_only_when_asked(tmp_path):
    assert check_question(TEXT, "When?", answer="1921").reader == "qanet"
    with pytest.raises(ModelError, match="qgen models get reader"):
        check_question(TEXT, "When?", answer="1921", reader="reader")
    (backbone := tmp_path / "distilbert").mkdir()
    folder, messages = write_reader(tmp_path / "tiny", write_distilbert(backbone)), []
    options = {"download": True, "progress": lambda share, message: messages.append(message)}
    check = check_question(TEXT, "When?", answer="1921", reader=str(folder), **options)
    reader, start = pickle.loads(pickle.dumps(load_reader(folder))), TEXT.index("1921")
    assert messages and check == reader.check(TEXT, "When?", start, start + 4)
    answer = check.reading
    assert TEXT[answer.start : answer.end] == answer.text
    assert check_question(TEXT, "When?", answer.start, answer.end, reader=folder).found


def test_data_in_memory_scores_as_its_file_does(tmp_path):
    (data := tmp_path / "dev.json").write_text(json.dumps(ROWS))
    (written := tmp_path / "ours.txt").write_text("When was it finished?")
    scores = evaluate(ROWS, {"a": "When was it finished?"}, "bleu,f1", against=("Who?",))
    assert scores == evaluate(str(data), written, "bleu,f1", against=["Who?"])
    assert (scores["bleu"], scores["warnings"]) == (100, [])
    assert scores["differences"]["bleu"]["difference"] == 100


def test_a_notebook_shows_the_question_with_its_sources_lit_and_text_stays_text(ace):
    reply = ace.generate("It rained. " * 50 + TEXT + " \ud800", answer="1921")
    asked, read, _ = html.fromstring(reply._repr_html_().encode().decode())
    best = reply.questions[0]
    assert asked.text_content() == best.text and TEXT in read.text_content()
    lit = {index for index, span in enumerate(read) if "solid" in span.get("style")}
    assert lit and lit == {token.copied_from for token in best.tokens} - {None}
    assert [span.text for span in read if "font-weight" in span.get("style")] == ["1921"]
    assert best.text in repr(reply) and len(repr(reply)) < 500 and len(repr(best)) < 200

    stored = Generation.model_validate_json(reply.model_dump_json())
    assert stored == reply and best.text in html.fromstring(stored._repr_html_()).text_content()
    assert "not in the document" in ace.generate_many([(TEXT, "1066")])[0]._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read_document(None), "argument path of read_document"),
        (lambda: read_document("none.txt"), "cannot be opened"),
        (lambda: suggest_answers(Path("a.txt")), "argument document"),
        (lambda: suggest_answers("a" * 5_000_001), "characters"),
        (lambda: make_quiz(TEXT, count=0), "argument count"),
        (lambda: make_quiz(TEXT, size=3), "argument size"),
        (lambda: make_quiz(TEXT, model=3), "argument model"),
        (lambda: make_quiz(TEXT, terms="weir"), "argument terms"),
        (lambda: make_quiz(TEXT, terms=["a" * 200]), "argument terms"),
        (lambda: make_quiz(TEXT, kinds="essay"), "no kind of item"),
        (lambda: make_quiz(""), "no sentences"),
        (lambda: check_question(TEXT, " ", 0, 3), "argument question"),
        (lambda: check_question(TEXT, "When?", 0, 999), "start and end"),
        (lambda: evaluate(ROWS, [None]), "argument predictions"),
        (lambda: evaluate([{"question": {1}}], ["Why?"]), "not plain data"),
        (lambda: evaluate(ROWS, ["Why?"], "blue"), "no metric named"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
