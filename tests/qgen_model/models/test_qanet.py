"""QANet: a tiny one that is trained here, and the shipped one."""

import itertools
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

from qgen_model.core.errors import InputError
from qgen_model.core.folder import PRETRAINED
from qgen_model.data.vectors import WordVectors
from qgen_model.models.qanet.reader import EXCERPT_WORDS, excerpts
from qgen_model.models.qanet.recipe import Network
from qgen_model.models.qanet.source import (
    TRAITS,
    Text,
    best_sentences,
    inputs_of,
    read_question,
    read_sentences,
    stack,
)
from qgen_model.models.reading import load_reader, ready_reader
from qgen_model.models.recipes import parse_recipe
from qgen_model.models.train import train
from qgen_model.training.run import Run

MILL = (
    "The paper mill stands on the east bank. Ada Lund opened the mill in 1921. "
    "A flood closed the school in 1934."
)
TINY = {"units": 16, "embedding_convolutions": 1, "blocks": 1, "convolutions": 1, "dropout": 0}


@pytest.fixture(scope="module")
def vectors():
    return WordVectors()


@pytest.fixture(scope="module")
def shipped():
    return load_reader("qanet")


def text_of(passage, vectors):
    words, sentences = read_sentences(passage)
    return Text.of([word.text for word in words], sentences, vectors)


def inputs(passages, questions, vectors):
    pairs = [
        (text_of(passage, vectors), read_question(question, vectors))
        for passage, question in zip(passages, questions, strict=True)
    ]
    return stack([inputs_of(*pair) for pair in pairs]), stack(
        [inputs_of(*reversed(pair)) for pair in pairs]
    )


def test_numpy_alone_gives_what_keras_gives_in_a_padded_batch(vectors):
    from qgen_model.layers.keras_kit import KerasKit
    from qgen_model.layers.numpy_kit import NumpyKit
    from qgen_model.layers.weights import get_weights, set_weights
    from qgen_model.models.qanet.network import QaNetSpans

    kit, random = KerasKit(), np.random.default_rng(0)
    trained = QaNetSpans(kit, Network(**TINY), vectors.table)
    shapes = {name: value.shape for name, value in get_weights(kit).items()}
    weights = {name: random.normal(0, 0.3, shape).astype("f") for name, shape in shapes.items()}
    set_weights(kit, weights)
    served = QaNetSpans(NumpyKit(weights), Network(**TINY), vectors.table)

    passages = ["Ada Lund opened the mill.", MILL]
    questions = ["Who opened it?", "In what year did the great flood close the school?"]
    padded = np.asarray(trained.logits(*inputs(passages, questions, vectors)))
    alone = served.logits(*inputs(passages[:1], questions[:1], vectors))[0]
    assert alone.std() > 0.1
    np.testing.assert_allclose(padded[0, : len(alone)], alone, atol=1e-3)
    assert (padded[0, len(alone) :] < -1e8).all()


def test_the_traits_say_which_words_the_other_text_shares(vectors):
    passage = text_of("Floods closed the school.", vectors)
    traits = inputs_of(passage, read_question("Which flood CLOSED it", vectors))["traits"]
    assert traits.shape == (5, TRAITS)
    same, alike, after_shared = traits[:, 14:17].T
    assert same.tolist() == [0, 1, 0, 0, 0]
    assert alike.tolist() == [1, 1, 0, 0, 0]
    assert after_shared.tolist() == [0, 1, 0, 0, 0]


def test_training_keeps_the_answers_sentence_and_then_its_strongest_rival(vectors):
    words = np.array([word.text for word in read_sentences(MILL)[0]])
    question = read_question("When did a flood reach the school?", vectors)
    kept = best_sentences(text_of(MILL, vectors), question, range(3, 4), 17)
    assert " ".join(words[kept]) == (
        "The paper mill stands on the east bank . A flood closed the school in 1934 ."
    )


def test_excerpts_cover_a_long_document_or_surround_the_place():
    document = " ".join(f"w{number}" for number in range(1000))
    runs = [[word.text for word in words] for words, _ in excerpts(document, None)]
    assert set(itertools.chain(*runs)) == set(document.split())
    assert max(map(len, runs)) == EXCERPT_WORDS
    place = document.index("w700")
    [(words, _)] = excerpts(document, (place, place + 4))
    assert words[EXCERPT_WORDS // 2 - 1].text == "w700"


@pytest.mark.slow
def test_a_tiny_one_learns_to_tell_who_from_when(tmp_path):
    def case(person, thing, year, asks_who):
        question = f"Who built the {thing}?" if asks_who else f"When was the {thing} built?"
        context = f"The {person} built the {thing} in {year}. The duke built the gate in 1700."
        return {"context": context, "question": question, "answer": person if asks_who else year}

    people, things = ["miller", "king", "farmer", "bishop"], ["bridge", "tower", "wall"]
    rows = [case(*each) for each in itertools.product(people, things, ["1821", "1905"], [0, 1])]
    for split in ("train", "dev"):
        (tmp_path / f"{split}.json").write_text(json.dumps(rows))
    training = {"epochs": 30, "batch_size": 24, "learning_rate": 0.02}
    recipe = parse_recipe({"system": "qanet", "network": TINY, "training": training}, "tiny")
    train(recipe, Run(tmp_path, tmp_path / "tiny"))

    reader = load_reader(tmp_path / "tiny")
    for asks_who in (False, True):
        unseen = case("queen", "church", "1850", asks_who)
        assert reader.answer(unseen["context"], unseen["question"]).text == unseen["answer"]


def test_data_without_a_usable_answer_is_refused(tmp_path):
    context = "word " * 40
    rows = [{"context": context, "question": "What?", "answer": context.strip()}]
    (tmp_path / "train.json").write_text(json.dumps(rows))
    with pytest.raises(InputError, match="No answer has"):
        train(parse_recipe({"system": "qanet"}, "tiny"), Run(tmp_path, tmp_path / "out"))


def test_the_shipped_one_is_small_ready_and_reads(shipped):
    assert sum(path.stat().st_size for path in (PRETRAINED / "qanet").iterdir()) < 10e6
    assert ready_reader() == "qanet"
    assert shipped.answer(MILL, "Who opened the mill?").text == "Ada Lund"
    start = MILL.index("1934")
    found = shipped.check(MILL, "When did a flood close the school?", start, start + 4)
    assert (found.found, found.reader) == (True, "qanet")
    assert not shipped.check(MILL, "When was the mill opened?", start, start + 4).found
    assert pickle.loads(pickle.dumps(shipped)).folder == shipped.folder


@pytest.mark.parametrize(
    ("document", "question"),
    [(MILL, ""), (MILL, "what " * 5000), ("\U0001f600 é\ud800 " + MILL, "Who\ud800?"), ("x", "?")],
    ids=["no question", "a long question", "odd characters", "one word"],
)
def test_odd_input_still_gives_true_offsets(shipped, document, question):
    reading = shipped.answer(document, question)
    assert reading.text == document[reading.start : reading.end] != ""
    assert 0 < reading.confidence <= 1


def test_a_document_without_words_gives_an_empty_answer(shipped):
    assert shipped.answer(" \n", "Who?").text == ""
    assert shipped.answer(MILL, "Who?", near=(9000, 9001)).text in MILL


def test_it_reads_without_tensorflow():
    script = (
        "import sys; from qgen_model.models.reading import load_reader;"
        "load_reader('qanet').answer('Ada built it.', 'Who built it?');"
        "sys.exit('tensorflow' in sys.modules or 'keras' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
