"""Choose between bfloat16 and float32: only some CPUs gain from the first."""

import logging
import timeit

from keras import ops

logger = logging.getLogger(__name__)

_WORTHWHILE = 1.3


def faster_precision() -> str:
    """Time a matrix product in both."""

    def seconds(precision: str) -> float:
        matrix = ops.ones((1024, 1024), precision)
        runs = timeit.repeat(lambda: float(ops.matmul(matrix, matrix)[0, 0]), number=1, repeat=8)
        return min(runs)

    gain = seconds("float32") / seconds("bfloat16")
    chosen = "bfloat16" if gain > _WORTHWHILE else "float32"
    logger.info("bfloat16 is %.1f times as fast as float32 here: using %s", gain, chosen)
    return chosen
