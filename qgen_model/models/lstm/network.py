"""ACE: the thesis's LSTM encoder and decoder with a pointer and a switch (section 3.2).

It is written once, for Keras and NumPy. The shape letters are those of `layers.network`.
"""

import numpy as np

from qgen_model.layers.attention import BahdanauAttention, DotAttention
from qgen_model.layers.copy_head import ConditionEncoder, ContinuationBonus
from qgen_model.layers.kit import Dense, Kit
from qgen_model.layers.network import Tensor, Tensors
from qgen_model.layers.pointer_switch import PointerSwitch
from qgen_model.layers.pooling import mask_bias, masked_mean
from qgen_model.models.lstm.recipe import Recipe

_TIED_SCALE = 0.5


class WordEmbedding:
    """A trained vector for each shortlist word, added to a frozen one for every word if given."""

    def __init__(self, kit: Kit, start: np.ndarray, frozen: np.ndarray | None) -> None:
        self._ops = kit.ops
        self._listed = kit.weight("embedding.listed", start.shape, start)
        self._frozen = None if frozen is None else kit.constant(frozen)

    def embed(self, words: Tensors) -> Tensor:
        ops = self._ops
        vectors = ops.take(self._listed, words["ids"], axis=0)
        if self._frozen is None:
            return vectors
        counts = ops.sum(ops.cast(words["pieces"] > 0, "float32"), -1, keepdims=True)
        pieces = ops.take(self._frozen, words["pieces"], axis=0)
        return vectors + ops.sum(pieces, -2) / ops.maximum(counts, 1)

    def as_output(self, kit: Kit, name: str) -> Dense:
        """Equation 3.9 with the trained vectors as its matrix.

        Writing the word that it attends to is then learnt once, and not anew for each word.
        """
        ops, (size, width) = self._ops, self._listed.shape
        bias = kit.weight(f"{name}.bias", (size,), "zeros")

        def score(outputs: Tensor) -> Tensor:
            rows = ops.reshape(outputs, (-1, width)) * _TIED_SCALE
            scores = ops.matmul(rows, ops.swapaxes(self._listed, 0, 1)) + bias
            return ops.reshape(scores, (*ops.shape(outputs)[:2], size))

        return score


class AceLstm:
    """`start` has a first vector for each shortlist word, and `frozen` one for each word piece."""

    def __init__(
        self, kit: Kit, recipe: Recipe, start: np.ndarray, frozen: np.ndarray | None
    ) -> None:
        self.ops = kit.ops
        self.options = options = recipe.network
        self.copying = recipe.copying
        shortlist_size, word_size = start.shape
        state_size, units = 2 * options.encoder_units, options.decoder_units
        self.embedding = WordEmbedding(kit, start, frozen)
        self.dropout = kit.dropout(options.dropout)

        sizes = [word_size + 1 + options.capital_feature] + [state_size] * options.encoder_layers
        self.encoder = [
            kit.two_way_lstm(f"encoder.{index}", size, options.encoder_units, sequences=True)
            for index, size in enumerate(sizes[:-1])
        ]
        self.condition = None
        condition_size = state_size
        if options.condition == "advanced":
            self.condition = ConditionEncoder(kit, state_size + word_size, options.condition_units)
            condition_size = 2 * options.condition_units
        self.mix_condition = kit.dense("mix_condition", condition_size, state_size, bias=False)
        self.first_state = kit.dense("first_state", state_size, 2 * units, tanh=True)

        def scorer(name: str) -> DotAttention | BahdanauAttention:
            if options.attention == "dot":
                return DotAttention(kit, name, state_size, units)
            return BahdanauAttention(kit, name, state_size, units, options.attention_units)

        self.attention = scorer("attention")
        input_size = word_size + state_size * options.read_copied
        is_dot = options.attention == "dot"
        self.decoder = kit.lstm("decoder", input_size + state_size * (not is_dot), units)
        self.readout, output_size = None, units
        if is_dot or options.attention_layer:
            output_size = options.readout_units
            self.readout = kit.dense("readout", units + state_size, output_size, tanh=is_dot)
        if options.tied_output:
            self.generator = self.embedding.as_output(kit, "generator")
        else:
            self.generator = kit.dense("generator", output_size, shortlist_size)

        self.pointer = scorer("pointer") if options.pointer == "separate" else self.attention
        self.bonus = ContinuationBonus(kit) if options.continuation_bonus else None
        self.switch = None
        if self.copying.routes != "shortlist":
            hidden = [options.switch_units] * 2
            self.switch = PointerSwitch(kit, units + state_size + word_size, hidden)

    def encode(self, source: Tensors, training: bool = False) -> tuple[Tensors, Tensors]:
        """The memory of a source, and the decoder's first state (equations 3.2 to 3.4)."""
        ops, mask = self.ops, source["mask"]
        words = self.dropout(self.embedding.embed(source), training=training)
        marks = ["in_answer", "capitalised"][: 1 + self.options.capital_feature]
        states = ops.concatenate([words, *(source[mark][..., None] for mark in marks)], -1)
        for lstm in self.encoder:
            states = self.dropout(lstm(states, mask=mask), training=training)
            states = ops.where(mask[..., None], states, 0)

        if self.condition is None:  # Equation 3.13.
            condition = masked_mean(ops, states, source["in_answer"][:, None])[:, 0]
        else:
            condition = self.condition.encode(ops.concatenate([states, words], -1), source)
        summary = self.mix_condition(condition) + masked_mean(ops, states, mask[:, None])[:, 0]
        hidden, cell = ops.split(self.first_state(summary), 2, -1)

        memory = {
            "states": states,
            "keys": self.attention.key(states),
            "bias": mask_bias(ops, mask)[:, None],
            "place_bias": mask_bias(ops, source["place_mask"])[:, None],
        }
        if self.pointer is not self.attention:
            memory["pointer_keys"] = self.pointer.key(states)
        if self.copying.distinct:
            tokens = source["place_tokens"]
            same = ops.logical_and(ops.equal(tokens[:, :, None], tokens[:, None]), mask[:, None])
            keys = memory.get("pointer_keys", memory["keys"])
            memory["pointer_keys"] = masked_mean(ops, keys, same)
        return memory, {"hidden": hidden, "cell": cell}

    def decode(
        self, memory: Tensors, state: Tensors, feed: Tensors, training: bool = False
    ) -> tuple[Tensors, Tensors]:
        """Log-probabilities for T steps (equations 3.9 and 3.10), and the state after them."""
        ops = self.ops
        words = inputs = self.dropout(self.embedding.embed(feed), training=training)
        if self.options.read_copied:
            read = masked_mean(ops, memory["states"], feed["just_written"])
            inputs = ops.concatenate([words, read], -1)
        bonus = 0.0 if self.bonus is None else self.bonus.score(feed["continues"])
        shared = "pointer_keys" not in memory
        bias = memory["bias"] + bonus if shared else memory["bias"]

        if self.options.attention == "dot":
            queries, hidden, cell = self.decoder(inputs, state["hidden"], state["cell"])
            queries = outputs = self.dropout(queries, training=training)
            scores = self.attention.score(queries, memory["keys"]) + bias
        else:
            queries, scores, hidden, cell = self._feed_attention(memory, state, inputs, bias)
            outputs = self.dropout(queries, training=training)
            if self.options.alignments == "fed":
                queries = ops.concatenate([state["hidden"][:, None], queries[:, :-1]], 1)
        attention = ops.softmax(scores)
        features = ops.concatenate([outputs, ops.matmul(attention, memory["states"])], -1)
        if self.readout is not None:
            outputs = self.dropout(self.readout(features), training=training)

        listed = self.generator(outputs)
        if self.switch is None:
            result = {"generate": ops.log_softmax(listed)}
        else:
            if not shared:
                scores = self.pointer.score(queries, memory["pointer_keys"])
                scores += bonus + memory["place_bias"]
            result = self.switch.mix(ops.concatenate([features, words], -1), listed, scores)
        return result | {"attention": attention}, {"hidden": hidden, "cell": cell}

    def step(self, memory: Tensors, state: Tensors, feed: Tensors) -> tuple[Tensors, Tensors]:
        return self.decode(memory, state, feed)

    def _feed_attention(
        self, memory: Tensors, state: Tensors, inputs: Tensor, bias: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Equations 3.5 to 3.8: the last state attends, and the result is the LSTM's input.

        Gives the outputs, the scores that the recipe's `alignments` names, and the last state.
        """
        ops = self.ops
        steps = ops.shape(inputs)[1]
        zeros = ops.zeros_like(inputs[:, :, :1])
        bias = bias + zeros

        def advance(step: Tensor, carried: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
            outputs, scores, fed, hidden, cell = carried
            shift = ops.take(bias, step, axis=1)[:, None]
            context = ops.matmul(ops.softmax(fed + shift), memory["states"])
            word = ops.take(inputs, step, axis=1)[:, None]
            output, hidden, cell = self.decoder(ops.concatenate([word, context], -1), hidden, cell)
            newest = self.attention.score(output, memory["keys"])
            score = shift + (fed if self.options.alignments == "fed" else newest)
            # Of the ways to collect a loop's results, this has a gradient under every backend.
            here = ops.cast(ops.equal(ops.arange(steps), step), "float32")[None, :, None]
            return outputs + here * output, scores + here * score, newest, hidden, cell

        hidden, cell = state["hidden"], state["cell"]
        first = self.attention.score(hidden[:, None], memory["keys"])
        start = (zeros * hidden[:, None], ops.zeros_like(bias), first, hidden, cell)
        outputs, scores, _, hidden, cell = ops.fori_loop(0, steps, advance, start)
        return outputs, scores, hidden, cell
