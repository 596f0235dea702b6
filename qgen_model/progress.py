"""How long work reports how far it is."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the share that is done, from 0 to 1, and what is going on. It may raise, to cancel."""


def ignore(share: float, message: str) -> None:
    """The progress of work that nobody watches."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage of the work, which takes the whole from `start` to `end`."""
    return lambda share, message: progress(start + share * (end - start), message)
