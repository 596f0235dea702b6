"""The database, for commands that need it without the app."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
import sqlalchemy as sa

from app import database, migrations
from app.settings import Settings, read_settings


@contextmanager
def open_storage() -> Iterator[tuple[sa.Engine, Settings]]:
    """The configured database, up to date. Its failures become a plain message."""
    settings = read_settings()
    engine = database.connect(settings)
    try:
        migrations.upgrade(engine)
        yield engine, settings
    except sa.exc.DatabaseError as error:
        reason = str(error.orig).partition("\n")[0]
        raise click.ClickException(f"Cannot use the database {engine.url}: {reason}") from error
    finally:
        engine.dispose()
