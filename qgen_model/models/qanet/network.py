"""QANet (Yu et al., 2018; the thesis's figure 5.1), with one attention head.

It is written once, for Keras and NumPy. Shapes: B rows, N words of the passage, Q of the question,
H units. `docs/models.md` lists where it departs from the paper.
"""

import numpy as np

from qgen_model.data.vectors import COMMON_PIECES, DIMENSIONS
from qgen_model.layers.kit import Kit, Ops
from qgen_model.layers.network import Tensor, Tensors
from qgen_model.layers.pooling import mask_bias
from qgen_model.models.qanet.recipe import Network
from qgen_model.models.qanet.source import TRAITS

_FARTHEST = 24
_EMBEDDING_WIDTH, _MODEL_WIDTH = 7, 5
_LEXICAL_SCALE = 4.0


def normalise(ops: Ops, states: Tensor) -> Tensor:
    """To a mean square of 1. A linear layer follows each use, so there is no scale to learn."""
    return states * ops.rsqrt(ops.mean(states * states, -1, keepdims=True) + 1e-6)


class Block:
    """Separable convolutions, self-attention and a feed-forward layer, each as a residual."""

    def __init__(
        self, kit: Kit, name: str, options: Network, convolutions: int, width: int
    ) -> None:
        self._ops, self._units = kit.ops, (units := options.units)
        self._dropout = kit.dropout(options.dropout)
        random = np.random.default_rng(list(name.encode()))
        self._convolutions = [
            (
                kit.weight(
                    f"{name}.depthwise{index}",
                    (width, units, 1),
                    random.normal(0, width**-0.5, (width, units, 1)).astype(np.float32),
                ),
                kit.dense(f"{name}.pointwise{index}", units, units),
            )
            for index in range(convolutions)
        ]
        self._query = kit.dense(f"{name}.query", units, units)
        self._value = kit.dense(f"{name}.value", units, units, bias=False, start="zeros")
        offsets = np.arange(-_FARTHEST, _FARTHEST + 1, dtype=np.float32)
        self._by_distance = kit.weight(f"{name}.by_distance", offsets.shape, -abs(offsets) / 12)
        self._by_sentence = kit.weight(f"{name}.by_sentence", (1,), np.ones(1, np.float32))
        self._widen = kit.dense(f"{name}.widen", units, units)
        self._narrow = kit.dense(f"{name}.narrow", units, units, start="zeros")

    def bias(self, text: Tensors) -> Tensor:
        """What to add to self-attention's scores `[B, N, N]`: all that it knows of positions."""
        ops, sentences = self._ops, text["sentences"]
        places = ops.arange(ops.shape(sentences)[1], dtype="int32")
        offsets = ops.clip(places[None] - places[:, None], -_FARTHEST, _FARTHEST) + _FARTHEST
        together = ops.cast(ops.equal(sentences[:, :, None], sentences[:, None]), "float32")
        near = ops.take(self._by_distance, offsets, axis=0) + together * self._by_sentence
        return near + mask_bias(ops, text["mask"])[:, None]

    def encode(self, states: Tensor, text: Tensors, bias: Tensor, training: bool) -> Tensor:
        ops = self._ops
        present = ops.cast(text["mask"], "float32")[..., None]

        def read(states: Tensor) -> Tensor:
            """Dropout takes a unit from a whole text: a draw for each word costs a layer's time."""
            normed = normalise(ops, states)
            return normed * self._dropout(ops.ones_like(states[:, :1]), training=training)

        for depthwise, pointwise in self._convolutions:
            mixed = ops.depthwise_conv(read(states) * present, depthwise, padding="same")
            states = states + ops.relu(pointwise(mixed))
        # One head needs no matrix for its keys or its output: the other two can hold those.
        normed = read(states)
        scores = ops.matmul(self._query(normed) * self._units**-0.5, ops.swapaxes(normed, 1, 2))
        states = states + ops.matmul(ops.softmax(scores + bias), self._value(normed))
        return states + self._narrow(ops.relu(self._widen(read(states))))


class QaNet:
    """All but the output layers. `table` has a frozen vector for each word piece."""

    def __init__(self, kit: Kit, options: Network, table: np.ndarray) -> None:
        self._ops, units = kit.ops, options.units
        self._table = kit.constant(table)
        self._dropout = kit.dropout(options.dropout)
        self._common = kit.weight("embedding.common", (len(COMMON_PIECES), units), "zeros")
        self._from_vector = kit.dense("embedding.vector", DIMENSIONS, units)
        self._from_traits = kit.dense("embedding.traits", TRAITS + 1, units, bias=False)
        self._embedding_encoder = Block(
            kit, "embedding.block", options, options.embedding_convolutions, _EMBEDDING_WIDTH
        )
        self._product = kit.weight("similarity.product", (units,), np.zeros(units, np.float32))
        self._of_passage = kit.dense("similarity.passage", units, 1, bias=False)
        self._of_question = kit.dense("similarity.question", units, 1, bias=False)
        self._gist = kit.dense("gist", units, 1, bias=False)
        self._fuse = kit.dense("fuse", 6 * units, units)
        self._model_encoder = [
            Block(kit, f"model.{index}", options, options.convolutions, _MODEL_WIDTH)
            for index in range(options.blocks)
        ]

    def encode(
        self, passage: Tensors, question: Tensors, training: bool = False
    ) -> tuple[Tensor, list[Tensor]]:
        """The question's states, and the passage's after each of the model encoder's three runs."""
        ops = self._ops
        vectors = self._vectors(passage), self._vectors(question)
        passage_units, question_units = (normalise(ops, each) for each in vectors)
        cosines = ops.matmul(passage_units, ops.swapaxes(question_units, 1, 2)) / DIMENSIONS
        asked = self._embed(question, vectors[1], ops.max(cosines, 1), training)
        states = self._attend(
            self._embed(passage, vectors[0], ops.max(cosines, 2), training),
            asked,
            cosines,
            mask_bias(ops, passage["mask"])[:, None],
            mask_bias(ops, question["mask"])[:, None],
        )
        biases = [block.bias(passage) for block in self._model_encoder]
        runs = []
        for _ in range(3):
            for block, bias in zip(self._model_encoder, biases, strict=True):
                states = block.encode(states, passage, bias, training)
            runs.append(normalise(ops, states))
        return asked, runs

    def _vectors(self, text: Tensors) -> Tensor:
        ops, pieces = self._ops, text["pieces"]
        counts = ops.sum(ops.cast(pieces > 0, "float32"), -1, keepdims=True)
        return ops.sum(ops.take(self._table, pieces, axis=0), -2) / ops.maximum(counts, 1)

    def _embed(self, text: Tensors, vectors: Tensor, nearest: Tensor, training: bool) -> Tensor:
        """`nearest` is each word's greatest cosine with a word of the other text."""
        ops, encoder = self._ops, self._embedding_encoder
        row = text["pieces"][..., 0] - COMMON_PIECES.start
        row = ops.where(ops.logical_and(row > 0, row < len(COMMON_PIECES)), row, 0)
        words = self._from_vector(vectors) + ops.take(self._common, row, axis=0)
        traits = ops.concatenate([text["traits"], ops.relu(nearest)[..., None]], -1)
        states = self._dropout(words, training=training) + self._from_traits(2 * traits)
        return normalise(ops, encoder.encode(states, text, encoder.bias(text), training))

    def _attend(
        self,
        passage: Tensor,
        question: Tensor,
        cosines: Tensor,
        passage_bias: Tensor,
        question_bias: Tensor,
    ) -> Tensor:
        """Context-query attention, with the trilinear similarity `[B, N, Q]`."""
        ops = self._ops
        similarity = ops.matmul(passage * self._product, ops.swapaxes(question, 1, 2))
        similarity += self._of_passage(passage) + ops.swapaxes(self._of_question(question), 1, 2)
        similarity += _LEXICAL_SCALE * cosines
        to_question = ops.softmax(similarity + question_bias)
        to_passage = ops.softmax(ops.swapaxes(similarity, 1, 2) + passage_bias)
        asked = ops.matmul(to_question, question)
        echoed = ops.matmul(to_question, ops.matmul(to_passage, passage))
        weights = ops.softmax(ops.swapaxes(self._gist(question), 1, 2) + question_bias)
        gist = ops.matmul(weights, question) + ops.zeros_like(passage)
        parts = [passage, asked, passage * asked, passage * echoed, gist, passage * gist]
        return self._fuse(ops.concatenate(parts, -1))


class QaNetSpans:
    """QANet with its output layers: each word's score as the start and as the end of the answer."""

    def __init__(self, kit: Kit, options: Network, table: np.ndarray) -> None:
        self._ops = kit.ops
        self._qanet = QaNet(kit, options, table)
        self._start = kit.dense("start", 2 * options.units, 1, bias=False, start="zeros")
        self._end = kit.dense("end", 2 * options.units, 1, bias=False, start="zeros")

    def logits(self, passage: Tensors, question: Tensors, training: bool = False) -> Tensor:
        """`[B, N, 2]`."""
        ops = self._ops
        _, (first, second, third) = self._qanet.encode(passage, question, training)
        starts = self._start(ops.concatenate([first, second], -1))
        ends = self._end(ops.concatenate([first, third], -1))
        return ops.concatenate([starts, ends], -1) + mask_bias(ops, passage["mask"])[..., None]
