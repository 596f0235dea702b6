"""Run a model over a data set, in a way that survives a kill and can be shared by processes.

Each question is appended to a journal as soon as it is written, under a key made from the model,
the options and the example. So a run only ever reuses what it would have written itself.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from qgen_model.data.examples import Example
from qgen_model.data.files import append_file, write_file
from qgen_model.errors import InputError
from qgen_model.evaluation.traces import Traced, read_traces, traces_path
from qgen_model.inference.results import Answer, Generation, Notice

if TYPE_CHECKING:
    from qgen_model.inference.generator import QuestionGenerator


class PredictionRun:
    """One model's questions for a data set, on their way into the file `out`."""

    def __init__(
        self,
        generator: QuestionGenerator,
        examples: Sequence[Example],
        out: Path,
        options: Mapping[str, Any],
    ) -> None:
        self._generator = generator
        self._options = {**options, "count": 1}
        self._out = out
        self._journal = out.with_name(f"{out.name}.partial")
        settings = _fingerprint(generator) + json.dumps(self._options, sort_keys=True)
        self._keys = {example.id: _key(settings, example) for example in examples}

    def done(self) -> dict[str, Traced]:
        """What this run, or another process or an earlier call with its settings, has written."""
        return {
            traced.id: traced
            for path in (self._journal, traces_path(self._out))
            for traced in read_traces(path)
            if self._keys.get(traced.id) == traced.key
        }

    def work(self, examples: Sequence[Example]) -> None:
        """Write the questions that these examples still lack, in this order."""
        done = self.done()
        left = [example for example in examples if example.id not in done]
        if left:
            append_file(self._journal, b"\n")  # Ends a line that a kill cut short.
        for example in tqdm(
            left,
            desc=self._generator.name,
            total=len(examples),
            initial=len(examples) - len(left),
            unit="question",
            mininterval=1,
        ):
            append_file(self._journal, self._ask(example).line())

    def publish(self, examples: Sequence[Example]) -> list[Traced] | None:
        """Write the predictions and their traces, or return None while some are left to do."""
        done = self.done()
        if any(example.id not in done for example in examples):
            return None
        wanted = [done[example.id] for example in examples]
        questions = {traced.id: traced.question for traced in wanted}
        write_file(traces_path(self._out), b"".join(traced.line() for traced in done.values()))
        write_file(self._out, json.dumps(questions, indent=0, ensure_ascii=False).encode() + b"\n")
        self._journal.unlink(missing_ok=True)
        return wanted

    def _ask(self, example: Example) -> Traced:
        start, end = example.answer_start, example.answer_end
        try:
            generation = self._generator.generate(example.context, start, end, **self._options)
        except InputError as error:
            if error.code == "bad_option":  # It would refuse every example.
                raise
            generation = Generation(
                model=self._generator.name,
                answer=Answer(start=start, end=end, text=example.answer),
                source=[],
                questions=[],
                warnings=[Notice(code=error.code, message=error.message)],
            )
        return Traced(id=example.id, key=self._keys[example.id], generation=generation)


def _fingerprint(generator: QuestionGenerator) -> str:
    """A hash of the model's folder, without its card: noting scores there changes no question."""
    digest = hashlib.sha256()
    for path in sorted(generator.folder.iterdir()):
        if path.is_file() and path.name != "card.json":
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _key(settings: str, example: Example) -> str:
    content = f"{settings}\0{example.context}\0{example.answer_start}\0{example.answer_end}"
    return hashlib.sha256(content.encode()).hexdigest()[:16]
