"""`qgen models`: see which models there are, and get those that need a download."""

import os
from pathlib import Path

import click


@click.group("models")
def command() -> None:
    """List the models, or get one."""


@command.command("list")
def list_command() -> None:
    """Show each model, its size and whether it is ready."""
    from tabulate import tabulate

    from qgen_model.inference.catalog import list_models

    rows = [("NAME", "ROLE", "SIZE", "STATE", "")]
    for model in list_models():
        state = "ready" if model.ready else "not prepared"
        if model.download_bytes:
            state = f"needs {model.download_bytes / 1e6:,.0f} MB"
        size = f"{model.size_bytes / 1e6:.1f} MB"
        rows.append((model.name, model.role, size, state, model.card.summary))
    click.echo(tabulate(rows, tablefmt="plain", disable_numparse=True))


@command.command("get")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def get_command(names: tuple[str, ...]) -> None:
    """Download, verify and convert what a model needs. A cut download goes on where it stopped.

    NAME is a name from `qgen models list`, or the path of a model's folder, such as ./my-model.
    """
    from qgen_model.inference.catalog import prepare_model
    from qgen_model.progress import terminal_progress

    for name in names:
        with terminal_progress() as progress:
            prepare_model(Path(name) if os.sep in name else name, progress)
        click.echo(f"{name} is ready.")
