"""`qgen quiz` on chunks, and the formats for programs."""

import csv
import itertools
import json
import pickle
from pathlib import Path

import pyarrow.parquet
import pytest

from app.examples import EXAMPLES
from qgen_model import QuestionGenerator, read_document
from qgen_model.commands import _quizzes
from qgen_model.corpus.making import QuizWorker
from qgen_model.corpus.sources import read_chunks
from qgen_model.corpus.together import together
from qgen_model.models.catalog import prepare_model
from qgen_model.models.reading import load_reader
from qgen_model.quiz.plan import Plan
from qgen_model.quiz.writer import QuestionWriter
from tests.qgen_model.tiny_backbones import write_distilbert, write_reader


@pytest.fixture(autouse=True)
def calls(monkeypatch, loaded_models):
    """The size of each call to the model. `ace` is loaded once for all the tests."""
    if "ace" not in loaded_models:
        loaded_models["ace"] = QuestionGenerator.load("ace")
    monkeypatch.setattr(_quizzes, "load_generator", loaded_models.__getitem__)
    sizes, generate_many = [], QuestionGenerator.generate_many

    def counting(self, cases, **options):
        sizes.append(len(cases))
        return generate_many(self, cases, **options)

    monkeypatch.setattr(QuestionGenerator, "generate_many", counting)
    return sizes


@pytest.fixture
def few(chunks):
    path = Path("chunks.jsonl")
    path.write_text("\n".join([*path.read_text().split("\n")[:6], "{cut"]))
    return dict(list(chunks.items())[:6])


def rows(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def test_each_question_has_its_chunks_id_and_true_offsets_in_jsonl_and_parquet(few, quiz):
    result = quiz("chunks.jsonl", "out.jsonl")
    assert "5 questions from 5 of 6 chunks" in result.stdout
    assert "skipped: 1" in result.stdout and "line 7: skipped" in result.stderr
    written = rows("out.jsonl")
    assert [row["id"] for row in written] == [f"mill/{n}-q1" for n in (0, 1, 3, 4, 5)]
    for row in written:
        text = few[row["source"]]
        assert text[row["answer_start"] : row["answer_end"]] == row["answer"]
        assert text.startswith(row["context"], row["context_start"])
        assert row["question"].endswith("?") and 0 < row["score"] <= 1
    quiz("chunks.jsonl", "out.parquet", "parquet")
    assert pyarrow.parquet.read_table("out.parquet").to_pylist() == written


def test_chunks_share_calls_and_get_what_each_would_alone(few, quiz, calls, monkeypatch):
    quiz("chunks.jsonl", "shared.jsonl")
    assert calls[0] == 5
    monkeypatch.setattr(_quizzes, "CHUNKS_PER_TASK", 1)
    quiz("chunks.jsonl", "alone.jsonl")
    assert calls[-1] == 1 and rows("alone.jsonl") == rows("shared.jsonl")


def test_each_task_gets_its_own_replies_whatever_the_others_ask(loaded_models):
    def ask(*answers, **options):
        cases = [("It opened in 1921.", answer) for answer in answers]
        return lambda generator: generator.generate_many(cases, **options)

    tasks = [ask("1066", "1921"), ask("1921", prefix="In which"), ask("It"), lambda one: one.name]
    ace = loaded_models["ace"]
    assert together(ace, tasks) == [task(ace) for task in tasks]


def test_a_worker_with_a_reader_pickles_small_and_makes_the_same(few, tmp_path, loaded_models):
    (backbone := tmp_path / "distilbert").mkdir()
    prepare_model(folder := write_reader(tmp_path / "tiny", write_distilbert(backbone)))
    worker = QuizWorker(QuestionWriter(loaded_models["ace"], load_reader(folder)), 1, Plan())
    task = [(chunk.id, chunk) for chunk in itertools.islice(read_chunks(Path("chunks.jsonl")), 2)]
    data = pickle.dumps(worker)
    assert len(data) < 1000
    assert [made.quiz for made in pickle.loads(data)(task)] == [
        worker.make(chunk)[0] for _, chunk in task
    ]


def test_a_second_run_works_only_on_what_is_new_or_was_cut_short(few, quiz, calls):
    quiz("chunks.jsonl", "out.jsonl")
    whole, journal = rows("out.jsonl"), Path("out.jsonl.journal")
    journal.write_bytes(journal.read_bytes()[:-50])
    calls.clear()
    quiz("chunks.jsonl", "out.jsonl")
    assert max(calls) == 1 and rows("out.jsonl") == whole
    calls.clear()
    quiz("chunks.jsonl", "out.jsonl", "squad")
    titles = [article["title"] for article in rows_of_squad("out.jsonl")]
    assert not calls and titles == [row["source"] for row in whole]


def rows_of_squad(path):
    return json.loads(Path(path).read_bytes())["data"]


def beir(folder):
    """As BEIR's GenericDataLoader reads it."""
    corpus, queries = (
        {row["_id"]: row for row in rows(f"{folder}/{name}.jsonl")}
        for name in ("corpus", "queries")
    )
    with Path(folder, "qrels", "test.tsv").open(encoding="utf-8") as file:
        header, *judged = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_MINIMAL)
    assert header == ["query-id", "corpus-id", "score"]
    assert [(key, score) for key, _, score in judged] == [(key, "1") for key in queries]
    return corpus, [(queries[key], corpus[entry]) for key, entry, _ in judged]


def test_beir_has_every_chunk_and_leads_each_query_to_its_own(few, quiz):
    path = Path("chunks.jsonl")
    path.write_text(path.read_text().replace("mill/0", r"\"odd\"\tid"))
    quiz(path, "set", "beir")
    corpus, pairs = beir("set")
    assert [entry["text"] for entry in corpus.values()] == list(few.values())
    assert len(pairs) == 5 and pairs[0][1] == corpus['"odd"\tid']
    for query, entry in pairs:
        assert (query["metadata"]["source"], entry["title"]) == (entry["_id"], "Mills")


def test_a_files_queries_lead_to_its_passages_and_blanks_are_no_queries(tmp_path, quiz):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text(f"{EXAMPLES[0].text}\n\n{EXAMPLES[2].text}")
    result = quiz(folder, folder / "set", "beir", "--count", 4, "--kinds", "short:3,blank")
    corpus, pairs = beir(folder / "set")
    assert len(corpus) > 1 and len(pairs) == 3 and "BEIR leaves out" in result.stderr
    text = read_document(folder / "a.txt").text
    for query, entry in pairs:
        start = text.index(entry["text"])
        assert start <= query["metadata"]["answer_start"] < start + len(entry["text"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["corpus.jsonl", ".", "beir"], "the document itself"),
        (["chunks.jsonl", "corpus.jsonl", "beir"], "writes a folder"),
        (["chunks.jsonl", ".", "jsonl"], "writes a file"),
        (["empty.jsonl", "corpus.jsonl"], "It is empty"),
        (["chunks.jsonl", "out", "jsonl", "--pages", "2"], "no pages"),
        (["chunks.jsonl", "out", "jsonl", "--workers", "2"], "give --ray too"),
        (["chunks.jsonl", "out", "jsonl", "--ray", "ray://localhost"], "no address of Ray"),
        (["a.txt", "out", "jsonl", "--ray"], "not one file"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(few, quiz, arguments, message):
    Path("corpus.jsonl").write_bytes(Path("chunks.jsonl").read_bytes())
    Path("empty.jsonl").touch()
    Path("a.txt").write_text(few["mill/0"])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = quiz(*arguments)
    assert result.exit_code and message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("options", "extra"), [(["parquet"], "parquet"), (["jsonl", "--ray"], "ray")]
)
def test_a_missing_extra_is_named(few, quiz, monkeypatch, options, extra):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert f"pip install '.[{extra}]'" in quiz("chunks.jsonl", "out", *options).stderr
