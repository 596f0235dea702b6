"""`qgen worker`"""

import os

import click

NICENESS = 10  # So that jobs get the processor only when no page is waiting for it.


@click.command()
@click.option("--parent", type=int, hidden=True, help="End when this parent process has ended.")
def command(parent: int | None) -> None:
    """Run queued jobs. `qgen serve` already starts one worker."""
    from app.commands._storage import open_storage

    with open_storage():
        os.nice(NICENESS)

    from app.factory import create_app
    from app.jobs.worker import work
    from app.monitoring import log_to_stderr

    app = create_app()
    log_to_stderr(app.extensions["settings"])
    work(app, parent)
