"""Measures that ask a model. Each loads what it needs only when it is called."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from tqdm import tqdm

from qgen_model.evaluation.outputs import Outputs


@functools.cache
def load_once(load: Callable[..., Any], *arguments: str) -> Any:
    """Callers may score a few questions at a time, so a judge stays loaded."""
    return load(*arguments)


def sowe(outputs: Outputs) -> Iterator[float]:
    """The cosine between the sums of word embeddings (the thesis, equation 2.3)."""
    from qgen_model.data.vectors import WordVectors

    vectors = load_once(WordVectors)
    for pair in outputs.token_pairs:
        question, reference = (vectors.embed(tokens).sum(axis=0) for tokens in pair)
        size = np.linalg.norm(question) * np.linalg.norm(reference)
        yield float(question @ reference / size) if size else 0.0


def reader_f1(outputs: Outputs, model: str = "reader") -> Iterator[float]:
    """How well the reader finds the answer again. It is not told where to look."""
    from qgen_model.models.reading import answer_f1, load_reader

    reader = load_once(load_reader, model)
    for example, question in tqdm(outputs.pairs, desc="Reader", unit="question", disable=None):
        found = reader.answer(example.context, question).text if question else ""
        yield answer_f1(found, example.answer)


def language_model_losses(outputs: Outputs) -> list[tuple[float, int]]:
    """Each question's negative log-probability under the language model, and its length."""
    from qgen_model.models.language_model.scoring import LanguageModel

    return list(load_once(LanguageModel.load).losses(outputs.questions))


def discriminator_scores(outputs: Outputs) -> list[float]:
    """For each question, the discriminator's probability that a person asked it."""
    from qgen_model.models.discriminator.system import load_installed

    return list(load_once(load_installed).probabilities(outputs.pairs))


def reference_losses(outputs: Outputs) -> list[tuple[float, int]]:
    """The negative log-probability of each reference's words that can be written, and how many."""
    writable = ([prob for prob in probs if prob] for probs in outputs.reference_probs)
    return [(-sum(map(math.log, probs)), len(probs)) for probs in writable]


def unwritable_words(outputs: Outputs) -> list[tuple[int, int]]:
    return [(probs.count(0), len(probs)) for probs in outputs.reference_probs]
