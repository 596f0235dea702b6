"""The judges: logistic regressions on model labels, which say what a teacher would keep.

`judges.json` has each one's weights, by label and trait. `python -m benchmarks.judges` fits them.
"""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from scipy.special import softmax

WEIGHTS_FILE = Path(__file__).with_name("judges.json")
START = "start"

Judge = Literal["answer", "blank", "definition", "question", "wrong answer"]
Traits = Mapping[str, float]


def chances(judge: Judge, traits: Traits) -> dict[str, float]:
    """The chance of each of the judge's labels."""
    labels = _weights()[judge]
    scores = [
        weights[START] + sum(weights[name] * value for name, value in traits.items())
        for weights in labels.values()
    ]
    return dict(zip(labels, softmax(scores).tolist(), strict=True))


def usability(judge: Judge, traits: Traits) -> float:
    """The chance that it is usable unchanged, and less where it may have to be thrown away."""
    found = chances(judge, traits)
    return found["unchanged"] * (1 - found["throw away"])


@functools.cache
def _weights() -> dict[str, dict[str, dict[str, float]]]:
    weights: dict[str, dict[str, dict[str, float]]] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights
