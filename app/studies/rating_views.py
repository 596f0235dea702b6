"""The raters' page and its calls. Nothing here may tell a system, a check, or another's work."""

from typing import Any, Self

import sqlalchemy as sa
from flask import Blueprint, render_template
from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from app.bodies import read_json
from app.database import lock, now, session
from app.errors import RequestError
from app.security import visitor_id
from app.studies import raters
from app.studies.assigning import Turn
from app.studies.tables import Assignment, Rater, Study

MAX_SECONDS = 24 * 60 * 60

blueprint = Blueprint("rating", __name__, url_prefix="/rate")


class Arrival(BaseModel):
    """What a rater says about themselves. It is read once, when they start."""

    name: str = Field("", max_length=raters.MAX_NAME_CHARACTERS)


class Response(BaseModel):
    """A score for each criterion in the study's order, or else a reason for skipping."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    scores: list[StrictInt] = []
    skip_reason: str = Field("", max_length=300)
    comment: str = Field("", max_length=2000)
    seconds: float | None = Field(None, ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.scores) == bool(self.skip_reason):
            raise ValueError("Give either the scores, or a reason for skipping")
        return self


@blueprint.get("/<invitation>")
def page(invitation: str) -> str:
    """The instructions, then one question at a time."""
    return render_template("studies/rate.html", brief=brief(invitation))


@blueprint.get("/<invitation>.json")
def brief(invitation: str) -> dict[str, Any]:
    """What a rater is told before they start."""
    study = _find_study(invitation)
    visitor_id()
    return {
        **study.design.model_dump(include={"title", "instructions", "criteria"}),
        "invitation": invitation,
        "state": study.state,
        "scale": list(study.design.scale),
        "link_id": raters.link_parameter(*raters.ID_PARAMETERS),
        "from_prolific": raters.link_parameter("prolific_pid") is not None,
        "started": raters.find_rater(study) is not None,
    }


@blueprint.post("/<invitation>/next")
def next_question(invitation: str) -> dict[str, Any]:
    """Start or go on: the question to rate now, or why there is none."""
    arrival, study = read_json(Arrival), _find_study(invitation)
    lock(study)
    rater = raters.find_rater(study)
    if rater is None:
        _require_open(study)
        rater = raters.add_rater(study, arrival.name)
    turn = Turn(study, rater)
    assignment = turn.assign() if study.state == "open" else None
    session.commit()
    return _ending(turn) if assignment is None else _screen(turn, assignment)


@blueprint.get("/<invitation>/questions/<assignment_id>")
def earlier_question(invitation: str, assignment_id: str) -> dict[str, Any]:
    """One of the rater's own questions, with their response."""
    study = _find_study(invitation)
    rater, assignment = _find_own(study, assignment_id)
    return _screen(Turn(study, rater), assignment)


@blueprint.put("/<invitation>/questions/<assignment_id>")
def respond(invitation: str, assignment_id: str) -> dict[str, Any]:
    """Store a response, or correct it. Sending one twice changes nothing."""
    response, study = read_json(Response), _find_study(invitation)
    design = study.design
    if response.scores and (
        len(response.scores) != len(design.criteria) or not set(response.scores) <= {*design.scale}
    ):
        message = f"Give each criterion one score from {design.lowest} to {design.highest}."
        raise RequestError(422, "bad_scores", message)
    lock(study)
    rater, assignment = _find_own(study, assignment_id)
    if response.model_dump(exclude={"seconds"}) == _stored(assignment):
        return {"stored": True}
    _require_open(study)
    if assignment.position is None:
        assignment.position = Turn(study, rater).responses() + 1
        assignment.visitor, assignment.held_until = visitor_id(), None
        assignment.seconds = response.seconds and round(min(response.seconds, MAX_SECONDS), 2)
    assignment.scores, assignment.comment = response.scores, response.comment
    assignment.skip_reason = response.skip_reason
    assignment.rated_at = (assignment.rated_at or now()) if response.scores else None
    session.commit()
    return {"stored": True}


def _find_study(invitation: str) -> Study:
    return session.scalars(sa.select(Study).where(Study.invitation == invitation)).one()


def _find_own(study: Study, assignment_id: str) -> tuple[Rater, Assignment]:
    rater, assignment = raters.find_rater(study), session.get(Assignment, assignment_id)
    if (
        rater is None
        or assignment is None
        or assignment.rater_id != rater.id
        or assignment.visitor not in (None, visitor_id())
    ):
        message = "This browser was not given that question. Allow cookies, then reload the page."
        raise RequestError(404, "not_assigned", message)
    return rater, assignment


def _require_open(study: Study) -> None:
    if study.state == "preparing":
        raise RequestError(409, "not_open", "This study is not ready yet. Try again later.")
    if study.state == "closed":
        raise RequestError(409, "closed", "This study is closed, and takes no more ratings.")


def _stored(assignment: Assignment) -> dict[str, Any]:
    return {name: getattr(assignment, name) for name in ("scores", "skip_reason", "comment")}


def _place(turn: Turn, number: int) -> dict[str, Any]:
    earlier = sa.select(Assignment.id).where(
        Assignment.rater_id == turn.rater.id,
        Assignment.visitor == visitor_id(),
        Assignment.position < number,
    )
    previous = session.scalar(earlier.order_by(Assignment.position.desc()).limit(1))
    return {"rater": turn.rater.name, "previous": previous}


def _screen(turn: Turn, assignment: Assignment) -> dict[str, Any]:
    item = assignment.question.item
    number = assignment.position or turn.responses() + 1
    return _place(turn, number) | {
        "state": "question",
        "number": number,
        "total": max(number, turn.total()),
        "id": assignment.id,
        "document": item.document,
        "answer": {"start": item.answer_start, "end": item.answer_end},
        "question": assignment.question.text,
        "response": _stored(assignment),
    }


def _ending(turn: Turn) -> dict[str, Any]:
    responses, is_open = turn.responses(), turn.study.state == "open"
    return _place(turn, responses + 1) | {
        "state": "finished" if is_open else "closed",
        "responses": responses,
        "may_get_more": is_open and turn.may_get_more(),
        "completion_code": turn.design.completion_code if responses else None,
    }
