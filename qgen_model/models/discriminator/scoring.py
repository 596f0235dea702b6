"""How likely it is that a person, and not a model, asked a question."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from keras import ops
from scipy.special import expit

from qgen_model.datasets.examples import Example
from qgen_model.layers.compiled import STATIC_SHAPES, compile_function
from qgen_model.layers.network import Network, Tensor, Tensors

Case = tuple[Example, str]
"""A paragraph with its answer, and a question about it."""

_ROWS = 32


class Judge(Network, Protocol):
    def logits(self, batch: Tensors, training: bool = False) -> Tensor:
        """The log-odds `[B]` that a person asked."""


class Discriminator:
    """`batch` makes the network's inputs.

    Letter case, spacing and the closing marks would give people away, so it hides all of them.
    """

    def __init__(self, network: Judge, batch: Callable[[Sequence[Case]], dict[str, Any]]) -> None:
        self.network, self.batch = network, batch
        self._logits = compile_function(network, lambda batch: network.logits(batch))

    def probabilities(self, cases: Sequence[Case]) -> np.ndarray:
        """For each case, the probability that the question is a person's."""
        logits: list[float] = []
        for first in range(0, len(cases), _ROWS):
            chosen = list(cases[first : first + _ROWS])
            filler = chosen[:1] * (_ROWS - len(chosen)) if STATIC_SHAPES else []
            logits += np.asarray(self._logits(self.batch(chosen + filler)))[: len(chosen)].tolist()
        return np.asarray(expit(logits))

    def cross_entropy(self, batch: Tensors, training: bool) -> tuple[Tensor, Tensor, Tensor]:
        """The mean loss against `human` `[B]`, its sum and its count."""
        human = ops.cast(batch["human"], "float32")
        logits = self.network.logits(batch, training)
        losses = ops.binary_crossentropy(human, logits, from_logits=True)
        return ops.mean(losses), ops.sum(losses), ops.sum(ops.ones_like(human))
