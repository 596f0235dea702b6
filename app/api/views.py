"""The routes that need no cookie or token."""

from flask import Blueprint, Response

from app.api import asking
from app.api.schemas import GenerateRequest, ScoreRequest
from app.bodies import json_reply, read_json
from app.security import csrf

blueprint = Blueprint("api", __name__)
csrf.exempt(blueprint)


@blueprint.post("/api/generate")
def generate() -> Response:
    """Write questions about an answer."""
    return json_reply(asking.generate(read_json(GenerateRequest)))


@blueprint.post("/api/score")
def score() -> Response:
    """Score a given question."""
    return json_reply(asking.score(read_json(ScoreRequest)))
