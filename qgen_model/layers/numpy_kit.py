"""The kit that serves: its parts take a folder's weights, and keep no state between calls."""

from collections.abc import Mapping

import numpy as np

from qgen_model.layers import numpy_ops
from qgen_model.layers.kit import Dense, Dropout, Lstm, Ops, Start, TwoWayLstm
from qgen_model.layers.numpy_ops import matmul


class NumpyKit:
    """Raises KeyError or ValueError if the weights are another network's."""

    def __init__(self, weights: Mapping[str, np.ndarray], ops: Ops = numpy_ops) -> None:
        self._weights, self.ops = weights, ops

    def weight(
        self, name: str, shape: tuple[int, ...], start: Start | np.ndarray = "glorot_uniform"
    ) -> np.ndarray:
        if self._weights[name].shape != shape:
            raise ValueError(f"{name} belongs to a network of another size")
        return np.asfortranarray(self._weights[name])

    def constant(self, value: np.ndarray) -> np.ndarray:
        return value

    def dense(
        self,
        name: str,
        inputs: int,
        units: int,
        tanh: bool = False,
        bias: bool = True,
        start: Start = "glorot_uniform",
    ) -> Dense:
        kernel = self.weight(f"{name}.0", (inputs, units))
        shift = self.weight(f"{name}.1", (units,)) if bias else 0

        def run(rows: np.ndarray) -> np.ndarray:
            outputs = self.ops.matmul(rows, kernel) + shift
            return np.tanh(outputs) if tanh else outputs

        return run

    def lstm(self, name: str, inputs: int, units: int, first: int = 0) -> Lstm:
        shapes = (inputs, 4 * units), (units, 4 * units), (4 * units,)
        kernel, recurrent, bias = (
            self.weight(f"{name}.{index}", shape) for index, shape in enumerate(shapes, first)
        )

        def run(inputs: np.ndarray, hidden: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, ...]:
            outputs = []
            for driven in (matmul(inputs, kernel) + bias).swapaxes(0, 1):
                hidden, cell = _lstm_cell(driven + matmul(hidden, recurrent), cell)
                outputs.append(hidden)
            return np.stack(outputs, 1), hidden, cell

        return run

    def two_way_lstm(self, name: str, inputs: int, units: int, sequences: bool) -> TwoWayLstm:
        forward, backward = (self.lstm(name, inputs, units, first) for first in (0, 3))

        def run(rows: np.ndarray, /, *, mask: np.ndarray) -> np.ndarray:
            assert mask.all(), "A source that is served has no padding."
            zeros = np.zeros((len(rows), units), np.float32)
            ahead, behind = forward(rows, zeros, zeros)[0], backward(rows[:, ::-1], zeros, zeros)[0]
            halves = (ahead, behind[:, ::-1]) if sequences else (ahead[:, -1], behind[:, -1])
            return np.concatenate(halves, -1)

        return run

    def dropout(self, rate: float) -> Dropout:
        return lambda inputs, training: inputs


def _lstm_cell(gates: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The next output and cell, for Keras's order of gates: input, forget, candidate, output."""
    gates = gates.reshape(len(gates), 4, -1).swapaxes(0, 1)
    write, keep, _, show = (1 + np.tanh(gates / 2)) / 2  # The sigmoid, without overflow.
    cell = keep * cell + write * np.tanh(gates[2])
    return show * np.tanh(cell), cell
