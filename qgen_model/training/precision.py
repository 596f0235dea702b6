"""Choose between bfloat16 and float32: only some CPUs gain from the first."""

import logging
import time
import timeit

from keras import ops

logger = logging.getLogger(__name__)

_WORTHWHILE = 1.3
_HOPELESS = 0.1


def faster_precision() -> str:
    """Time a matrix product in both. CPU time counts, so other busy programs do not decide.

    A small product comes first: where bfloat16 is emulated, the large one would take minutes.
    """
    gain = _gain(128)
    if gain > _HOPELESS:
        gain = _gain(1024)
    chosen = "bfloat16" if gain > _WORTHWHILE else "float32"
    logger.info("bfloat16 is %.2f times as fast as float32 here: using %s", gain, chosen)
    return chosen


def _gain(size: int) -> float:
    def seconds(precision: str) -> float:
        matrix = ops.ones((size, size), precision)
        timer = timeit.Timer(
            lambda: float(ops.matmul(matrix, matrix)[0, 0]), timer=time.process_time
        )
        return min(timer.repeat(number=2, repeat=8))

    return seconds("float32") / seconds("bfloat16")
