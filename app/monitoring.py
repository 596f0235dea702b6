"""Logs and Prometheus metrics. Neither holds a document, a query string or a secret link."""

import logging
import os
import re
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass

from flask import Flask, Response, g, has_app_context, request
from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Histogram,
    generate_latest,
    multiprocess,
)
from prometheus_client.core import GaugeMetricFamily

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


def exposition(jobs_by_state: Mapping[str, int]) -> bytes:
    """The metrics of all this server's web workers and of the jobs, in Prometheus's format."""
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(REGISTRY)
    registry.register(_JobCounts(jobs_by_state))
    return generate_latest(registry)


@dataclass(eq=False)
class _JobCounts:
    by_state: Mapping[str, int]

    def collect(self) -> list[GaugeMetricFamily]:
        jobs = GaugeMetricFamily("qgen_jobs", "Jobs in the database.", labels=["state"])
        for state, count in self.by_state.items():
            jobs.add_metric([state], count)
        return [jobs]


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
