"""Polling and cancelling a job."""

from typing import Any

from flask import Blueprint

from app.api.reference import documented
from app.database import session
from app.jobs.queue import cancel_job
from app.jobs.tables import Job, JobStatus
from app.security import require_owner

blueprint = Blueprint("jobs", __name__, url_prefix="/api/jobs")


@blueprint.get("/<job_id>")
@documented(None, JobStatus)
def status(job_id: str) -> dict[str, Any]:
    """Tell how far a job has got."""
    return session.get_one(Job, job_id).status()


@blueprint.post("/<job_id>/cancel")
@documented(None, JobStatus)
def cancel(job_id: str) -> dict[str, Any]:
    """Cancel a job.

    Only the visitor who started it, or the operator, can.
    """
    job = session.get_one(Job, job_id)
    require_owner(job.visitor)
    cancel_job(job_id)
    session.refresh(job)
    return job.status()
