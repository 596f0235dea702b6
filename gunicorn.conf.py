"""Read by `gunicorn wsgi:app` in this folder, so that it runs as `qgen serve` does."""

from app.server import gunicorn_options
from app.settings import read_settings

globals().update(gunicorn_options(read_settings()))
