"""`qgen backup`"""

import time
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
def command(file: Path | None) -> None:
    """Save the database, the secrets and your own models to a zip FILE.

    The server can keep running. FILE is named after the time unless you give it.
    """
    from app.backup import back_up
    from app.commands._storage import open_storage

    file = file or Path(time.strftime("qgen-backup-%Y%m%d-%H%M%S.zip"))
    if file.exists():
        raise click.ClickException(f"{file} exists already. Give another name, or remove it.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with open_storage() as (engine, settings):
        back_up(engine, settings.home, file)
    click.echo(f"Saved {file}. It holds the server's secrets, so keep it private.")
