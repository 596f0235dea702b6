"""Who is rating: the person that a crowd platform's link names, or else this browser."""

from itertools import count

import sqlalchemy as sa
from flask import request

from app.database import session
from app.errors import RequestError
from app.security import visitor_id
from app.studies.tables import Rater, Study

# In any letter case: Prolific's, Mechanical Turk's, and one for links that an owner hands out.
ID_PARAMETERS = ("prolific_pid", "workerid", "rater")
SESSION_PARAMETER = "session_id"
MAX_NAME_CHARACTERS = 100
MAX_RATERS = 10_000


def link_parameter(*names: str) -> str | None:
    """The first of these that the link fills in. A platform's bare placeholder counts as empty."""
    given = {name.lower(): value.strip() for name, value in request.args.items()}
    for name in names:
        value = given.get(name, "")
        if len(value) > MAX_NAME_CHARACTERS or not value.isprintable():
            message = f"The {name} in this link is not a valid id. Ask for the link again."
            raise RequestError(400, "bad_link", message)
        if value and not value.startswith("{{"):
            return value
    return None


def find_rater(study: Study) -> Rater | None:
    """The rater who sent this request, if they have started."""
    raters = sa.select(Rater).where(Rater.study_id == study.id)
    link_id = link_parameter(*ID_PARAMETERS)
    if link_id is None:
        own = raters.where(Rater.visitor == visitor_id())
        return session.scalar(own.order_by(Rater.id.desc()).limit(1))
    rater = session.scalar(raters.where(Rater.link_id == link_id))
    if (
        rater is not None
        and rater.visitor != visitor_id()
        and rater.platform_session not in (None, link_parameter(SESSION_PARAMETER))
    ):
        raise RequestError(
            403,
            "other_session",
            "This id has started the study from another link. Open the link that you began with.",
        )
    return rater


def add_rater(study: Study, name: str) -> Rater:
    """A new rater, whose name no other in the study has. The caller holds the study's lock."""
    names = session.scalars(sa.select(Rater.name).where(Rater.study_id == study.id))
    taken = {other.casefold() for other in names}
    if len(taken) >= MAX_RATERS:
        raise RequestError(409, "study_full", "This study cannot take any more raters.")
    link_id = link_parameter(*ID_PARAMETERS)
    wanted = link_id or " ".join(name.split()) or f"rater-{len(taken) + 1}"
    variants = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    rater = Rater(
        study_id=study.id,
        name=next(variant for variant in variants if variant.casefold() not in taken),
        visitor=visitor_id(),
        link_id=link_id,
        platform_session=link_parameter(SESSION_PARAMETER),
    )
    session.add(rater)
    session.flush()
    return rater
