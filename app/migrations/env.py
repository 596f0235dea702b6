"""Run by Alembic, on the connection that `app.migrations.configuration` was given."""

from typing import Literal

from alembic import context

from app.database import Base, StoredText


def render_item(_kind: str, item: object, _context: object) -> str | Literal[False]:
    """A revision must not import the app's types, which may change after it is written."""
    return "sa.Text()" if isinstance(item, StoredText) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    render_item=render_item,
)
with context.begin_transaction():
    context.run_migrations()
