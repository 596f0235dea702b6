"""Logs and Prometheus metrics. Neither holds a document, a query string or a secret link."""

import logging
import os
import re
import secrets
import time

from flask import Flask, Response, g, has_app_context, request
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, multiprocess

from app.settings import Settings

log = logging.getLogger("app.requests")

REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{8,64}")
METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")

REQUESTS = Counter("qgen_requests", "Requests answered.", ["method", "route", "status"])
REQUEST_SECONDS = Histogram("qgen_request_seconds", "Time to answer a request.", ["route"])
QUEUE_SECONDS = Histogram("qgen_model_wait_seconds", "Time spent waiting for a model.", ["model"])


class Formatter(logging.Formatter):
    """Adds the request's id to each line."""

    def format(self, record: logging.LogRecord) -> str:
        record.request_id = g.get("request_id", "-") if has_app_context() else "-"
        return super().format(record)


def log_to_stderr(settings: Settings) -> None:
    """Send the app's log to standard error, once for a process."""
    logger = logging.getLogger("app")
    logger.setLevel(settings.log_level)
    if not logger.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(Formatter("%(asctime)s %(levelname)s [%(request_id)s] %(message)s"))
        logger.addHandler(handler)
        logger.propagate = False


def registry() -> CollectorRegistry:
    """The metrics of all this server's web workers."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return REGISTRY
    combined = CollectorRegistry()
    multiprocess.MultiProcessCollector(combined)
    return combined


def _begin() -> None:
    given = request.headers.get("X-Request-ID", "")
    g.request_id = given if REQUEST_ID.fullmatch(given) else secrets.token_hex(6)
    g.began = time.perf_counter()


def _finish(response: Response) -> Response:
    seconds = time.perf_counter() - g.began
    route = request.url_rule.rule if request.url_rule else "(unknown)"
    method = request.method if request.method in METHODS else "(other)"
    REQUESTS.labels(method, route, response.status_code).inc()
    REQUEST_SECONDS.labels(route).observe(seconds)
    level = logging.DEBUG if request.endpoint == "static" else logging.INFO
    log.log(level, "%s %s %d %.1f ms", method, route, response.status_code, seconds * 1000)
    response.headers["X-Request-ID"] = g.request_id
    return response


def init_app(app: Flask, _settings: Settings) -> None:
    """Give each request an id, and record how it went."""
    app.before_request(_begin)
    app.after_request(_finish)
