"""The discriminator on the first blocks of the DistilBERT reader."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from keras import initializers, layers, ops
from tokenizers import Tokenizer

from qgen_model.core.files import storable
from qgen_model.data.batches import pad
from qgen_model.data.vocabulary import Arrays
from qgen_model.datasets.examples import Example
from qgen_model.layers.bert import Bert, BertSize
from qgen_model.layers.keras_kit import built
from qgen_model.layers.network import Tensor, Tensors
from qgen_model.layers.pooling import masked_mean
from qgen_model.models.discriminator.scoring import Case
from qgen_model.text.cleaning import clean
from qgen_model.text.words import closed_question_words

_CHARACTERS_PER_PIECE = 12

PADDING, NEW, SHARED, CONTINUING, CONTEXT, ANSWER = range(6)
"""What a piece is. The answer stands at its place in the context. A piece of the question is new
to the context, shared with it, or shared together with the piece before it. These three stand in
for QANet's attention between the two texts, which takes long to learn."""


class BertJudge(layers.Layer):
    def __init__(self, size: BertSize, units: int) -> None:
        super().__init__()
        self.bert = Bert(size)
        start = initializers.RandomNormal(stddev=0.02)
        self.parts = self.add_weight(shape=(ANSWER + 1, size.dim), initializer=start)
        self.hidden = built(layers.Dense(units, "relu"), 3 * size.dim)
        self.verdict = built(layers.Dense(1), units)
        self.built = True

    def logits(self, batch: Tensors, training: bool = False) -> Tensor:
        """From `ids` and `parts` `[B, L]` to the log-odds `[B]` that a person asked."""
        parts = batch["parts"]
        states = self.bert.encode(
            batch["ids"],
            ops.not_equal(parts, PADDING)[:, None],
            added=ops.take(self.parts, parts, axis=0),
            training=training,
        )
        in_question = ops.logical_and(parts >= NEW, parts < CONTEXT)
        means = masked_mean(
            ops, states, ops.stack([in_question, parts >= CONTEXT, parts >= ANSWER], 1)
        )
        return self.verdict(self.hidden(ops.reshape(means, (-1, 3 * states.shape[-1]))))[:, 0]


class PieceBatcher:
    """The question, and as much of the paragraph around the answer as fits in `length` pieces."""

    def __init__(self, tokenizer_file: Path, length: int) -> None:
        self._length = length
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
        self._opening, self._separator = self._tokenizer.encode("", padding=None).ids

    def __call__(self, cases: Sequence[Case]) -> Arrays:
        ids, parts = zip(*(self._lay_out(*case) for case in cases), strict=True)
        return {"ids": pad(ids, self._length), "parts": pad(parts, self._length)}

    def _lay_out(self, example: Example, question: str) -> tuple[np.ndarray, np.ndarray]:
        context, start, end = example.context, example.answer_start, example.answer_end
        reach, most = _CHARACTERS_PER_PIECE * self._length, self._length // 3
        words = closed_question_words(storable(question[:reach]))
        asked = [self._opening, *self._pieces(" ".join(words))[:most], self._separator]
        before = self._pieces(context[max(start - reach, 0) : start])
        answer = self._pieces(context[start : min(end, start + reach)])[:most]
        after = self._pieces(context[end : end + reach])
        room = self._length - len(asked) - len(answer) - 1
        kept = min(len(before), max(2 * room // 3, room - len(after)))
        stretches = [
            (CONTEXT, before[len(before) - kept :]),
            (ANSWER, answer),
            (CONTEXT, [*after[: room - kept], self._separator]),
        ]
        rows = [*zip(asked, _overlap(asked, before + answer + after), strict=True)]
        rows += [(id_, part) for part, ids in stretches for id_ in ids]
        ids, parts = np.array(rows, np.int32).T
        return ids, parts

    def _pieces(self, text: str) -> list[int]:
        plain = clean(text).text.lower()
        return list(self._tokenizer.encode(plain, add_special_tokens=False, padding=None).ids)


def _overlap(question: list[int], context: list[int]) -> list[int]:
    """How each of the question's pieces stands to the context."""
    pieces, pairs = set(context), set(itertools.pairwise(context))
    return [
        CONTINUING if pair in pairs else SHARED if pair[1] in pieces else NEW
        for pair in itertools.pairwise([-1, *question])
    ]
