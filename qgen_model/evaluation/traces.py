"""The traces that are kept beside predictions, so that copy metrics need no second run."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from qgen_model.data.files import file_errors
from qgen_model.inference.results import Generation

_BULKY = {"attention", "pointer", "alternatives"}


class Traced(BaseModel):
    """One line of a traces file. A refused example has no question, and a warning."""

    id: str
    key: str  # Stands for everything that the question depends on.
    generation: Generation

    @property
    def question(self) -> str:
        return self.generation.questions[0].text if self.generation.questions else ""

    def line(self) -> bytes:
        """As JSON, without the weights per source word, which no metric reads."""
        bulky = {"generation": {"questions": {"__all__": {"tokens": {"__all__": _BULKY}}}}}
        return self.model_dump_json(exclude=bulky).encode() + b"\n"


def traces_path(predictions: Path) -> Path:
    """Where the traces of a predictions file are: `dev.traces.jsonl` for `dev.json`."""
    return predictions.with_name(f"{predictions.name.removesuffix('.json')}.traces.jsonl")


def read_traces(path: Path) -> Iterator[Traced]:
    """The traces in a file, if it exists. A line that a kill cut short is passed over."""
    with file_errors("read", path), suppress(FileNotFoundError), path.open("rb") as lines:
        for line in lines:
            with suppress(ValidationError):
                yield Traced.model_validate_json(line)


def load_traces(predictions: Path) -> dict[str, Generation]:
    """The traces beside a predictions file, by question id. Empty if there are none."""
    return {traced.id: traced.generation for traced in read_traces(traces_path(predictions))}
