"""The models and their state, and getting those that need a download."""

from contextlib import suppress

import sqlalchemy as sa
from pydantic import BaseModel, Field

from app import pool
from app.api.jobs import prepare_models
from app.database import session
from app.jobs.queue import start_job
from app.jobs.running import kind_of
from app.jobs.tables import Job, JobStatus
from app.security import is_operator
from app.settings import current_settings
from qgen_model.core.folder import Card
from qgen_model.models.catalog import list_models
from qgen_model.models.reading import BEST_READER

RECENT_JOBS = 50


class ModelEntry(BaseModel):
    """One model."""

    name: str
    role: str = Field(description="`generator` for a model that writes questions.")
    ready: bool = Field(description="Whether it can be used now.")
    download_bytes: int = Field(description="What is left to download.")
    size_bytes: int = Field(description="What it takes on the disk.")
    card: Card
    job: JobStatus | None = Field(description="The latest job that set out to prepare it.")


class ModelList(BaseModel):
    """The models of this server."""

    default: str = Field(description="The model that answers a request that names none.")
    can_prepare: bool = Field(description="Whether this caller may prepare models.")
    models: list[ModelEntry]


def describe_models() -> ModelList:
    """Every model with its card and state."""
    jobs = {}
    with suppress(sa.exc.OperationalError):  # Asking needs the list, but no database.
        jobs = _latest_jobs()
    entries = [
        ModelEntry(
            name=model.name,
            role=model.role,
            ready=model.ready,
            download_bytes=model.download_bytes,
            size_bytes=model.size_bytes,
            card=model.card,
            job=_status_for(model.name, jobs[model.name]) if model.name in jobs else None,
        )
        for model in list_models()
    ]
    return ModelList(default=pool.default_model(), can_prepare=is_operator(), models=entries)


def _status_for(name: str, job: Job) -> JobStatus:
    """A job may prepare several models. Each is shown its own error, and not another's."""
    status = job.status()
    if error := (job.result or {}).get("errors", {}).get(name):
        status |= {"error": error, "message": error["message"]}
    return JobStatus.model_validate(status)


def _latest_jobs() -> dict[str, Job]:
    preparing = sa.select(Job).where(Job.kind == kind_of(prepare_models))
    recent = session.scalars(preparing.order_by(Job.created.desc()).limit(RECENT_JOBS)).all()
    return {name: job for job in reversed(recent) for name in job.arguments["names"]}


def start_preparing(names: list[str]) -> Job:
    """A job that prepares these models: a new one, unless they are all under way."""
    under_way = {name: job for name, job in _latest_jobs().items() if job.active}
    if left := [name for name in names if name not in under_way]:
        return start_job(prepare_models, names=left)
    return under_way[names[0]]


def prepare_missing() -> None:
    """Get the default model and the reader, as a server starts. With `ace` it gets nothing."""
    wanted = current_settings().model or pool.BEST_MODEL
    if wanted == pool.FIRST_MODEL:
        return
    unprepared = {model.name for model in list_models() if not model.ready}
    if missing := [name for name in (wanted, BEST_READER) if name in unprepared]:
        start_preparing(missing)
