"""Questions that nobody has asked for yet. They take no turn, and give way to everything."""

import threading

import sqlalchemy as sa

from app import activity, pool
from app.api import asking
from app.api.schemas import GenerateRequest
from app.database import session
from app.jobs.tables import ACTIVE, Job
from qgen_model.core import interruption
from qgen_model.core.results import Generation

_one_at_a_time = threading.Lock()


class _Needed(Exception):
    """Someone is waiting for the server."""


def generate(asked: GenerateRequest) -> Generation | None:
    """What `/api/generate` would give, or None unless the server stays idle throughout.

    Loading a model and asking the reader cannot be broken off, so neither is begun.
    """
    name = asked.model or pool.default_model()
    if asked.rerank or name in pool.READERS or name not in pool.current_pool().models:
        return None
    if not _one_at_a_time.acquire(blocking=False):
        return None
    try:
        _give_way()
        if session.scalar(sa.select(Job.id).where(Job.state.in_(ACTIVE)).limit(1)):
            return None
        with interruption.checking(_give_way):
            return asking.generate_with(pool.current_pool().models[name], asked)
    except _Needed:
        return None
    finally:
        _one_at_a_time.release()


def _give_way() -> None:
    if not activity.is_idle():
        raise _Needed
