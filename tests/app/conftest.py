"""Fixtures for the tests of the app's core."""

import pytest
import sqlalchemy as sa

from app.database import session
from app.limits import StoredSize, charge


@pytest.fixture
def storing_app(make_app):
    """Builds apps with the least that a feature has: a route that stores, and one that lists."""

    def keep(key, size):
        charge(key, size)
        session.commit()
        return {}, 201

    def kept():
        return sorted(session.scalars(sa.select(StoredSize.key)))

    def make(**settings):
        app = make_app(**settings)
        app.add_url_rule("/keep/<key>/<int:size>", view_func=keep, methods=["POST"])
        app.add_url_rule("/kept", view_func=kept)
        return app

    return make


@pytest.fixture
def asked():
    """A body for `/api/generate`."""
    document = "The mill made paper. The ferry to Karlsund was replaced by a bridge in 1934."
    return {"document": document, "answer": "1934"}
