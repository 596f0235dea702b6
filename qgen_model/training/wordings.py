"""A model's own wordings for the training answers, each with the reader's verdict on it."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from qgen_model.data.examples import Example
from qgen_model.data.files import append_file
from qgen_model.errors import InputError
from qgen_model.inference.generator import QuestionGenerator
from qgen_model.inference.reader import Reader

logger = logging.getLogger(__name__)

_REPORT_EVERY = 200


class Wording(NamedTuple):
    words: list[str]
    log_prob: float
    """Under the model that wrote it."""
    f1: float
    """The reader's expected F1."""


def collect_wordings(
    examples: Sequence[Example], model: Path, reader: Path, beam_size: int, store: Path
) -> list[list[Wording]]:
    """Each example's wordings, in the order of search. `store` keeps them for a resumed run."""
    known = _read_store(store)
    missing = [example for example in examples if example.id not in known]
    if missing:
        writer, judge = QuestionGenerator.load(model), Reader.load(reader)
    for index, example in enumerate(missing):
        if index % _REPORT_EVERY == 0:
            logger.info("Writing and reading wordings: %d answers to go", len(missing) - index)
        known[example.id] = _read_wordings(example, writer, judge, beam_size)
        append_file(store, f"\n{json.dumps([example.id, known[example.id]])}".encode())
    return [known[example.id] for example in examples]


def _read_wordings(
    example: Example, writer: QuestionGenerator, reader: Reader, beam_size: int
) -> list[Wording]:
    """The reader gets only the model's window: the model cannot heed what lies outside it."""
    selection = example.context, example.answer_start, example.answer_end
    try:
        reply = writer.generate(*selection, count=beam_size, beam_size=beam_size)
    except InputError:
        return []
    first, last = reply.source[0].start, reply.source[-1].end
    window, answer = example.context[first:last], reply.answer
    return [
        Wording(
            [token.text for token in question.tokens],
            question.log_prob,
            reader.expected_f1(window, question.text, answer.start - first, answer.end - first),
        )
        for question in reply.questions
        if question.log_prob is not None
    ]


def _read_store(store: Path) -> dict[str, list[Wording]]:
    known = {}
    for line in store.read_text().splitlines() if store.exists() else ():
        try:
            key, wordings = json.loads(line)
        except ValueError:  # A full disk can cut a line short.
            continue
        known[key] = [Wording(*wording) for wording in wordings]
    return known
