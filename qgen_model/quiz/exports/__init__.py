"""The export formats. Each module here is one, named after its file, with `FORMAT` in it."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from qgen_model.quiz.questions import Quiz


@dataclass(frozen=True)
class Format:
    """`write` takes the quizzes one at a time, and writes each as soon as its format allows."""

    label: str
    suffix: str
    media_type: str
    write: Callable[[Iterable["Quiz"], BinaryIO], None]


def format_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def find_format(name: str) -> Format:
    """The format with one of `format_names()`."""
    found: Format = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").FORMAT
    return found
