"""`python -m app` is the `qgen` command."""

from app.cli import qgen

if __name__ == "__main__":
    qgen(prog_name="qgen")
