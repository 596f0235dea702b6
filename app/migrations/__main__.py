"""`python -m app.migrations MESSAGE` drafts the revision that brings the schema up to the code."""

import sys
import tempfile

import sqlalchemy as sa
from alembic import command
from alembic.script import ScriptDirectory

from app.migrations import configuration, upgrade


def draft_revision(message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        engine = sa.create_engine(f"sqlite:///{folder}/schema.sqlite", poolclass=sa.NullPool)
        upgrade(engine)
        with engine.connect() as connection:
            config = configuration(connection)
            number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
            command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    draft_revision(" ".join(sys.argv[1:]))
