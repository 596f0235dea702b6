"""Each variant of the LSTM, at a tiny size."""

import keras
import numpy as np
import pytest
from scipy.special import expit, softmax

from qgen_model.core.errors import InputError
from qgen_model.core.options import Options, Window
from qgen_model.data.batches import Batcher, encode_example
from qgen_model.data.source import Source, Symbols
from qgen_model.data.vectors import DIMENSIONS
from qgen_model.data.word_vocabulary import SPECIAL_WORDS, WordVocabulary
from qgen_model.decoding.neural import NeuralModel
from qgen_model.layers.weights import get_weights
from qgen_model.models.lstm.loading import KerasLstm
from qgen_model.models.lstm.runner import LstmRunner
from qgen_model.models.recipes import parse_recipe
from qgen_model.text.window import cut_passage
from qgen_model.training.objective import likelihood_loss, teacher_force

VOCABULARY = WordVocabulary([*SPECIAL_WORDS, "what", "the", "fed"], None)
SHORT = cut_passage("The mill fed the town.", 17, 21, Window()), ["What", "the", "mill", "fed", "?"]
LONG = cut_passage("Long ago the two old mills fed it all.", 9, 26, Window()), ["what"] * 7
UNITS = dict.fromkeys(["encoder_units", "decoder_units", "readout_units", "condition_units"], 6)
VARIANTS = {
    "ace": {},
    "bahdanau": {"network": {"attention": "bahdanau"}},
    "newest": {"network": {"attention": "bahdanau", "alignments": "newest", "attention_units": 4}},
    "thesis": {
        "network": {"attention": "bahdanau", "alignments": "newest", "attention_layer": True}
    },
    "tied": {"network": {"readout_units": DIMENSIONS, "tied_output": True}},
    "mean": {"network": {"condition": "mean"}},
    "separate": {"network": {"pointer": "separate"}},
    "distinct": {"network": {"continuation_bonus": False}, "copying": {"distinct": True}},
    "shortlist": {"copying": {"routes": "shortlist"}},
}


class Model:
    def __init__(self, network=(), copying=()):
        keras.utils.set_random_seed(0)
        options = {"system": "lstm", "network": UNITS | dict(network), "copying": dict(copying)}
        self.recipe = parse_recipe(options | {"words": {"embed": "shortlist"}}, "tiny")
        start = np.random.default_rng(0).normal(size=(len(VOCABULARY.shortlist), DIMENSIONS)) / 5
        self.network = KerasLstm(self.recipe, start.astype(np.float32), None)
        self.symbols = Symbols(VOCABULARY, self.recipe.copying)

    def batch(self, *pairs):
        encoded = [encode_example(Source(self.symbols, passage), words) for passage, words in pairs]
        batch = Batcher(self.recipe.copying, len(VOCABULARY.shortlist), True)(encoded)
        return keras.tree.map_structure(keras.ops.convert_to_tensor, batch)

    def log_probs(self, *pairs):
        return np.asarray(teacher_force(self.network, self.batch(*pairs))[1])

    def scored(self):
        """As it is served, in NumPy."""
        runner = LstmRunner(self.recipe, get_weights(self.network), VOCABULARY)
        return NeuralModel(runner, self.symbols, self.recipe).score(*SHORT, Options()).questions[0]


@pytest.mark.parametrize("variant", VARIANTS)
def test_padding_changes_no_result(variant):
    model = Model(**VARIANTS[variant])
    alone = model.log_probs(SHORT)[0]
    np.testing.assert_allclose(model.log_probs(SHORT, LONG)[0, : len(alone)], alone, atol=1e-5)


@pytest.mark.parametrize("variant", ["ace", "bahdanau", "newest", "thesis"])
def test_steps_agree_with_training_and_share_the_pointer_with_attention(variant):
    model = Model(**VARIANTS[variant])
    question = model.scored()
    assert question.log_prob == pytest.approx(model.log_probs(SHORT).sum(), abs=1e-4)
    for token in question.tokens:
        assert token.pointer == pytest.approx(token.attention, abs=1e-5)


@pytest.mark.parametrize("variant", ["mean", "separate", "distinct", "tied"])
def test_every_variant_is_served_as_it_was_trained(variant):
    model = Model(**VARIANTS[variant])
    assert model.scored().log_prob == pytest.approx(model.log_probs(SHORT).sum(), abs=1e-4)


@pytest.mark.parametrize(("variant", "knows"), [("bahdanau", False), ("newest", True)])
def test_only_the_newest_alignments_know_the_last_word(variant, knows):
    model = Model(VARIANTS[variant]["network"] | {"continuation_bonus": False})
    first, second = (model.batch((SHORT[0], [word, "?"])) for word in ("what", "fed"))
    one, other = (
        model.network.decode(*model.network.encode(each["source"]), each["feed"])[0]["attention"]
        for each in (first, second)
    )
    assert np.allclose(one[0, 1], other[0, 1], atol=1e-7) != knows


def test_the_thesiss_equations_by_hand_give_the_networks_first_step():
    """Equations 3.3 to 3.10, from the encoder's states on."""
    plain = {"read_copied": False, "continuation_bonus": False, "condition": "mean"}
    model = Model(VARIANTS["thesis"]["network"] | plain)
    batch, weights = model.batch(SHORT), get_weights(model.network)
    memory, state = model.network.encode(batch["source"])
    found = model.network.decode(memory, state, batch["feed"])[0]
    states, word = np.asarray(memory["states"])[0], weights["embedding.listed"][0]

    def dense(name, inputs):
        return inputs @ weights[f"{name}.0"] + weights.get(f"{name}.1", 0)

    def align(query):
        hidden = np.tanh(dense("attention.query", query) + dense("attention.key", states))
        return softmax(hidden @ weights["attention.direction"])

    summary = dense("mix_condition", states[4]) + states.mean(0)
    hidden, cell = np.split(np.tanh(dense("first_state", summary)), 2)
    gates = np.r_[word, align(hidden) @ states] @ weights["decoder.0"]
    write, keep, new, show = np.split(
        gates + hidden @ weights["decoder.1"] + weights["decoder.2"], 4
    )
    output = expit(show) * np.tanh(expit(keep) * cell + expit(write) * np.tanh(new))
    features = np.r_[output, align(output) @ states]
    inner = np.tanh(dense("switch.1", np.tanh(dense("switch.0", np.r_[features, word]))))
    switch = expit(dense("switch.2", inner))

    listed = softmax(dense("generator", dense("readout", features)))
    np.testing.assert_allclose(np.exp(found["generate"][0, 0]), switch * listed, atol=1e-5)
    np.testing.assert_allclose(np.exp(found["copy"][0, 0]), (1 - switch) * align(output), atol=1e-5)


def test_a_tied_output_has_no_matrix_of_its_own_and_needs_the_vectors_width():
    names = get_weights(Model(**VARIANTS["tied"]).network)
    assert [name for name in names if name.startswith("generator")] == ["generator.bias"]
    with pytest.raises(InputError, match="200 output units"):
        Model({"tied_output": True})


def test_a_separate_pointer_differs_from_attention():
    token = Model(**VARIANTS["separate"]).scored().tokens[0]
    assert token.pointer != pytest.approx(token.attention, abs=1e-4)


def test_a_set_vocabulary_has_one_place_for_a_repeated_word():
    pointer = Model(**VARIANTS["distinct"]).scored().tokens[0].pointer
    assert [weight > 0 for weight in pointer] == [1, 1, 1, 0, 1, 1]


def test_without_a_pointer_only_the_shortlist_can_be_written():
    tokens = Model(**VARIANTS["shortlist"]).scored().tokens
    assert [(token.prob > 0, token.pointer) for token in tokens[1:3]] == [(1, None), (0, None)]


def test_only_the_advanced_condition_has_an_lstm_and_the_switch_can_grow():
    assert Model().network.ace.condition is not None
    assert Model(**VARIANTS["mean"]).network.ace.condition is None
    assert Model({"switch_units": 256}).network.parts["switch.1"].kernel.shape == (256, 256)


@pytest.mark.parametrize(("weight", "sign"), [("entropy_weight", -1), ("suppression_weight", 1)])
def test_an_extra_loss_changes_the_objective_and_not_the_likelihood(weight, sign):
    model = Model(copying={weight: 1})
    loss, total, count = likelihood_loss(
        model.network, model.recipe.copying, model.batch(SHORT), False
    )
    assert float(total) == pytest.approx(-model.log_probs(SHORT).sum(), abs=1e-4)
    assert sign * float(loss - total / count) > 0.01
