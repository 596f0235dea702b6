"""The discriminator on QANet's layers (the thesis, section 5.3.1)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from keras import ops

from qgen_model.data.batches import pad
from qgen_model.data.vectors import WordVectors
from qgen_model.data.vocabulary import Arrays
from qgen_model.layers.compiled import STATIC_SHAPES
from qgen_model.layers.keras_kit import KerasKit
from qgen_model.layers.network import Tensor, Tensors
from qgen_model.layers.pooling import mask_bias, masked_mean
from qgen_model.models.discriminator.scoring import Case
from qgen_model.models.qanet.network import QaNet
from qgen_model.models.qanet.reader import excerpts
from qgen_model.models.qanet.recipe import Network
from qgen_model.models.qanet.source import MAX_QUESTION_WORDS, Text, inputs_of, read_question, stack
from qgen_model.text.words import Word


class QaNetJudge(KerasKit):
    """Figure 5.2: the maxima of two runs of the model encoder, and the third's mean on the answer.

    The question's own states are added, since no state of the passage sees its grammar.
    """

    def __init__(self, size: Network, units: int, table: np.ndarray) -> None:
        super().__init__()
        self._qanet = QaNet(self, size, table)
        self._hidden = self.dense("hidden", 5 * size.units, units)
        self._verdict = self.dense("verdict", units, 1, start="zeros")

    def logits(self, batch: Tensors, training: bool = False) -> Tensor:
        passage, question = batch["passage"], batch["question"]
        asked, (first, second, third) = self._qanet.encode(passage, question, training)
        pooled = [
            *(_greatest(states, passage) for states in (first, second)),
            masked_mean(ops, third, batch["in_answer"][:, None])[:, 0],
            _greatest(asked, question),
            masked_mean(ops, asked, question["mask"][:, None])[:, 0],
        ]
        return self._verdict(ops.relu(self._hidden(ops.concatenate(pooled, -1))))[:, 0]


def _greatest(states: Tensor, text: Tensors) -> Tensor:
    return ops.max(states + mask_bias(ops, text["mask"])[..., None], 1)


class WordBatcher:
    """The question, and the `length` words of the paragraph around the answer."""

    def __init__(self, vectors: WordVectors, length: int) -> None:
        self._vectors, self._length = vectors, length

    def __call__(self, cases: Sequence[Case]) -> dict[str, Any]:
        passages, questions, marks = zip(*map(self._lay_out, cases), strict=True)
        return {
            "passage": stack(passages, self._length * STATIC_SHAPES),
            "question": stack(questions, MAX_QUESTION_WORDS * STATIC_SHAPES),
            "in_answer": pad(marks, self._length * STATIC_SHAPES),
        }

    def _lay_out(self, case: Case) -> tuple[Arrays, Arrays, np.ndarray]:
        example, question = case
        start, end = example.answer_start, example.answer_end
        nothing = [Word(".", 0, 0)], [0]
        words, sentences = next(excerpts(example.context, (start, end), self._length), nothing)
        passage = Text.of([word.text for word in words], sentences, self._vectors)
        asked = read_question(question, self._vectors)
        marks = np.array([word.start < end and word.end > start for word in words], np.float32)
        return inputs_of(passage, asked), inputs_of(asked, passage), marks
