"""Which question a rater gets next. The caller holds the study's lock, so no two choose at once."""

import hashlib
import random
from collections import Counter
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import aliased

from app.database import now, session
from app.studies.tables import Assignment, Output, Question, Rater, Study

HOLD = timedelta(minutes=10)
UNLIMITED = 10**9
# A rater may have seen one system this much more than another before the choice stops being
# random. With no slack, the last question of each round would give its system away.
SLACK = 1


class Turn:
    """One rater's place in a study."""

    def __init__(self, study: Study, rater: Rater) -> None:
        self.study, self.rater, self.design = study, rater, study.design
        self._own = Assignment.rater_id == rater.id
        self._has_room = _taken(rater) < self.design.ratings_per_question

    def responses(self) -> int:
        """How many questions the rater has rated or skipped, checks included."""
        return _count(sa.select(Assignment.id).where(self._own, Assignment.position.is_not(None)))

    def assign(self) -> Assignment | None:
        """Hold the next question for the rater: the one that they left, if it is still theirs."""
        if not self._allowance():
            return None
        assignment = self._unanswered()
        if assignment is None:
            question_id = self._choose_question()
            if question_id is None:
                return None
            if self._is_check(self.responses() + 1):
                question_id = session.scalar(_at_random(self._checks())) or question_id
            assignment = Assignment(question_id=question_id, rater_id=self.rater.id)
            session.add(assignment)
        assignment.held_until = now() + HOLD
        session.flush()
        return assignment

    def total(self) -> int:
        """How many questions the rater will have seen, if nobody else takes any more.

        Checks are counted in, or the count would stand still on one and give it away.
        """
        questions = _count(self._open().where(~self._answered()).limit(self._allowance()))
        checks = _count(self._checks(self._answered())) if self.design.check_every else 0
        position = self.responses()
        while questions:
            position += 1
            if checks and self._is_check(position):
                checks -= 1
            else:
                questions -= 1
        return position

    def may_get_more(self) -> bool:
        """Whether a question that someone else holds could still come back for this rater."""
        held = sa.select(Assignment.question_id).where(Assignment.held_until > now())
        waiting = self._real().where(Question.id.in_(held), ~self._answered())
        return self._allowance() > 0 and _count(waiting) > 0

    def _allowance(self) -> int:
        """How many more questions the rater may rate."""
        if self.rater.left_out:
            return 0
        if self.design.questions_per_rater is None:
            return UNLIMITED
        rated = self._real().join(Assignment).where(self._own, Assignment.rated_at.is_not(None))
        return max(0, self.design.questions_per_rater - _count(rated))

    def _real(self) -> sa.Select[Any]:
        return sa.select(Question.id).where(
            Question.study_id == self.study.id, Question.check.is_(None)
        )

    def _open(self) -> sa.Select[Any]:
        return self._real().where(self._has_room)

    def _checks(self, used: sa.ColumnElement[bool] | None = None) -> sa.Select[Any]:
        return sa.select(Question.id).where(
            Question.study_id == self.study.id,
            Question.check.is_not(None),
            ~(self._assigned() if used is None else used),
        )

    def _assigned(self, *conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
        return Question.id.in_(sa.select(Assignment.question_id).where(self._own, *conditions))

    def _answered(self) -> sa.ColumnElement[bool]:
        return self._assigned(Assignment.position.is_not(None))

    def _unanswered(self) -> Assignment | None:
        still_theirs = (Assignment.held_until > now()) | self._has_room
        return session.scalar(
            sa.select(Assignment)
            .join(Question)
            .where(self._own, Assignment.position.is_(None))
            .where(still_theirs | Question.check.is_not(None))
            .order_by(Assignment.held_until.desc())
            .limit(1)
        )

    def _is_check(self, position: int) -> bool:
        """One position in each block is a check. Only the study's secret tells which."""
        if self.design.check_every is None:
            return False
        block, place = divmod(position - 1, self.design.check_every)
        digest = hashlib.sha256(f"{self.study.id} {self.rater.id} {block}".encode()).digest()
        return int.from_bytes(digest[:4]) % self.design.check_every == place

    def _choose_question(self) -> int | None:
        """An open question of a system that the rater has seen little, on an item likewise."""
        earlier = aliased(Question)
        seen = (
            sa.select(earlier.item_id, sa.func.count().label("times"))
            .join(Assignment, Assignment.question_id == earlier.id)
            .where(self._own)
            .group_by(earlier.item_id)
            .subquery()
        )
        # Finishing a started question first gives agreement early. But raters with a quota must
        # spread out, or the last questions would need more different raters than are left.
        taken = _taken(self.rater)
        candidates = (
            self._open()
            .where(~self._assigned())
            .outerjoin(seen, seen.c.item_id == Question.item_id)
            .join(Output, Output.question_id == Question.id)
            .order_by(
                sa.func.coalesce(seen.c.times, 0),
                taken if self.design.questions_per_rater else taken.desc(),
            )
        )
        for system in self._systems_in_turn():
            if found := session.scalar(_at_random(candidates.where(Output.system == system))):
                return int(found)
        return None

    def _systems_in_turn(self) -> list[str]:
        shown = sa.select(Output.system).join(
            Assignment, Assignment.question_id == Output.question_id
        )
        seen = Counter(session.scalars(shown.where(self._own)))
        fair = min(seen[system] for system in self.study.systems) + SLACK
        return sorted(
            self.study.systems, key=lambda system: (max(seen[system], fair), random.random())
        )


def _taken(rater: Rater) -> sa.ScalarSelect[int]:
    """How many of a question's places other raters have filled, or hold now."""
    other = aliased(Assignment)
    uncounted = sa.select(Rater.id).where(
        Rater.study_id == rater.study_id, Rater.left_out | (Rater.id == rater.id)
    )
    return (
        sa.select(sa.func.count())
        .select_from(other)
        .where(other.question_id == Question.id, other.rater_id.not_in(uncounted))
        .where(other.rated_at.is_not(None) | (other.held_until > now()))
        .correlate(Question)
        .scalar_subquery()
    )


def _at_random(query: sa.Select[Any]) -> sa.Select[Any]:
    return query.order_by(sa.func.random()).limit(1)


def _count(query: sa.Select[Any]) -> int:
    return session.scalar(sa.select(sa.func.count()).select_from(query.subquery())) or 0
