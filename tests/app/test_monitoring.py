import logging

import pytest
from flask import request

from app.monitoring import Formatter


@pytest.fixture
def log(app, caplog):
    for name in ("app", "app.errors"):
        caplog.set_level(logging.INFO, name)
    caplog.handler.setFormatter(Formatter("[%(request_id)s] %(message)s"))
    return caplog


def test_a_request_is_logged_with_its_id_and_time_but_not_its_secrets(client, log):
    response = client.get("/api/jobs/secret-link?document=private")
    assert f"[{response.headers['X-Request-ID']}] GET /api/jobs/<job_id> 404" in log.text
    assert log.text.endswith(" ms\n")
    assert "secret-link" not in log.text and "private" not in log.text


def test_a_proxys_request_id_is_kept_if_it_is_plain(client):
    for given, kept in (("proxy-0123456789", True), ("two words here", False)):
        response = client.get("/nothing", headers={"X-Request-ID": given})
        assert (response.headers["X-Request-ID"] == given) == kept


def test_a_crash_is_logged_without_the_document(app, log):
    app.add_url_rule("/crash", "crash", lambda: int(request.json["document"]), methods=["POST"])
    document = "A private " + "letter."
    response = app.test_client().post("/crash", json={"document": document})
    assert response.headers["X-Request-ID"] in response.json["error"]["message"]
    assert "ValueError" in log.text and "test_monitoring.py" in log.text
    assert document not in log.text + response.text


def test_metrics_count_requests_by_route(client):
    client.get("/api/jobs/anything")
    figures = client.get("/metrics").text
    assert 'qgen_requests_total{method="GET",route="/api/jobs/<job_id>",status="404"}' in figures
    assert 'qgen_jobs{state="queued"} 0.0' in figures
    assert "qgen_request_seconds_bucket" in figures
