"""The models of one process: each is loaded once, and requests take turns at it."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from flask import Flask, current_app, has_request_context

from app.monitoring import QUEUE_SECONDS
from app.settings import Settings, current_settings
from app.turns import Turns, take_turn
from qgen_model.core.errors import InputError, ModelError
from qgen_model.models.catalog import find_model
from qgen_model.models.reading import BEST_READER, SHIPPED_READER, Reader, load_reader

if TYPE_CHECKING:
    from qgen_model.generator import QuestionGenerator

log = logging.getLogger(__name__)

FIRST_MODEL = "ace"
BEST_MODEL = "ace-t5-base"
READERS = BEST_READER, SHIPPED_READER
BUSY = "The models are busy. Try again in a moment."

Model = TypeVar("Model")


class Pool:
    """Loaded models, and a fair, bounded queue in front of them.

    Requests are never batched, so a reply cannot depend on what else is being asked.
    """

    def __init__(self, settings: Settings) -> None:
        self.models: dict[str, Any] = {}
        self.failed: set[str] = set()
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self.turns = Turns(settings.model_threads, settings.model_queue, BUSY)
        self._lock = threading.Lock()

    def lend(self, name: str, load: Callable[[], Model]) -> Model:
        """The model. A request waits for its turn, and keeps it until it ends or takes another."""
        with self._lock:
            loading = self._loading[name]
        if has_request_context():
            with QUEUE_SECONDS.labels(name).time():
                take_turn(self.turns, name)
        with loading:
            if name not in self.models:
                try:
                    self.models[name] = load()
                except ModelError as error:
                    if error.code != "model_not_ready":
                        self.failed.add(name)
                    raise
                self.failed.discard(name)
        return self.models[name]


def current_pool() -> Pool:
    """The running app's pool."""
    return current_app.extensions["pool"]


def is_ready(name: str) -> bool:
    """Whether the model can be used without a download."""
    if name in current_pool().models:
        return True
    try:
        return find_model(name).ready
    except ModelError:
        return False


def default_model() -> str:
    """`QGEN_MODEL`, or else the best model. `ace` stands in while that is unprepared or damaged."""
    wanted = current_settings().model or BEST_MODEL
    return wanted if wanted not in current_pool().failed and is_ready(wanted) else FIRST_MODEL


def generator(name: str | None = None) -> "QuestionGenerator":
    """The named question generator, or the default one."""
    from qgen_model.generator import load_ready

    chosen = default_model() if name is None else name
    # This also keeps a name that is made up from getting a queue of its own.
    if chosen in READERS or (
        chosen not in current_pool().models and find_model(chosen).role != "generator"
    ):
        raise InputError("not_a_generator", f"{chosen} does not write questions. Choose another.")
    try:
        return current_pool().lend(chosen, lambda: load_ready(chosen))
    except ModelError as error:
        if name is not None or chosen == FIRST_MODEL:
            raise
        log.error("%s stands in for the default model. %s", FIRST_MODEL, error)
        return generator(FIRST_MODEL)


def warm_up() -> None:
    """Load the default model before anyone asks for it."""
    try:
        generator()
    except ModelError as error:
        log.error("%s", error)


def reader() -> Reader:
    """The model that answers questions. QANet stands in while the best one is unprepared."""
    name = BEST_READER if is_ready(BEST_READER) else SHIPPED_READER
    return current_pool().lend(name, lambda: load_reader(name))


def init_app(app: Flask, settings: Settings) -> None:
    """Give the app an empty pool."""
    app.extensions["pool"] = Pool(settings)
