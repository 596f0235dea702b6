"""`qgen restore`"""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.confirmation_option(prompt="Replace every quiz, study, run and link with the backup's?")
def command(file: Path) -> None:
    """Put back what `qgen backup` saved in FILE. The server can keep running."""
    from app.backup import restore
    from app.commands._storage import open_storage

    with open_storage() as (engine, settings):
        secrets_changed = restore(engine, settings.home, file)
    click.echo(f"Restored {file}.")
    if secrets_changed:
        click.echo("The secrets changed. Restart the server, so that old cookies work again.")
