"""The part of `keras.ops` that served networks use, in NumPy."""

from collections.abc import Callable
from typing import Literal, TypeVar

import numpy as np
from numpy import (  # noqa: F401
    arange,
    clip,
    concatenate,
    equal,
    logical_and,
    max,
    maximum,
    mean,
    ones_like,
    reshape,
    shape,
    split,
    sum,
    swapaxes,
    tanh,
    where,
    zeros_like,
)

Carried = TypeVar("Carried")


def matmul(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """On this thread, and quickest where the matrix is kept by columns.

    `@` would wake BLAS's threads, which then spin on the cores that LiteRT's need.
    """
    return np.vecdot(rows[..., None, :], matrix.mT[..., None, :, :])


def take(values: np.ndarray, indices: np.ndarray | int, axis: int) -> np.ndarray:
    """By indexing: NumPy's own `take` first copies a table that is kept by columns."""
    return values[(slice(None),) * axis + (indices,)]


def cast(values: np.ndarray, dtype: str | np.dtype) -> np.ndarray:
    return values.astype(dtype, copy=False)


def relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0)


def rsqrt(values: np.ndarray) -> np.ndarray:
    return values**-0.5


def depthwise_conv(rows: np.ndarray, kernel: np.ndarray, padding: Literal["same"]) -> np.ndarray:
    """`[B, N, H]` with a kernel `[width, H, 1]` of odd width."""
    padded = np.pad(rows, ((0, 0), (len(kernel) // 2,) * 2, (0, 0)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=1)
    return np.einsum("bnhw,wh->bnh", windows, np.ascontiguousarray(kernel[..., 0]))


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(log_softmax(scores))


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def log_sigmoid(values: np.ndarray) -> np.ndarray:
    return -np.logaddexp(0, -values)


def fori_loop(
    first: int, stop: int, body: Callable[[int, Carried], Carried], carried: Carried
) -> Carried:
    for index in range(first, stop):
        carried = body(index, carried)
    return carried
