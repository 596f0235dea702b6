"""Two instances behind a balancer that sends each request to the other one."""

import io
import itertools
import json
import os

import pytest

DOCUMENT = (
    "The ferry to Karlsund was replaced by a bridge in 1934. "
    "Ines Varga designed the harbour for the Northern Railway in 1951."
)


@pytest.fixture
def instances(make_app, tmp_path, monkeypatch):
    """On PostgreSQL and Redis they share no folder, as on two machines."""
    settings = {"public": True, "secret_key": "the key of both instances"}
    first = make_app(**settings)
    if "TEST_POSTGRESQL_URL" in os.environ:
        (tmp_path / "other").mkdir()
        monkeypatch.setenv("QGEN_HOME", str(tmp_path / "other"))
    second = make_app(**settings)
    turns = itertools.cycle([first.wsgi_app, second.wsgi_app])
    first.wsgi_app = lambda environ, respond: next(turns)(environ, respond)
    return first, second


@pytest.fixture
def app(instances):
    return instances[0]


def on_both(client, path):
    one, other = client.get(path), client.get(path)
    assert (one.status_code, one.data) == (other.status_code, other.data)
    return one


def test_a_link_is_read_and_deleted_on_either(client, new_client):
    kept = client.post("/api/inspect/texts", json={"document": DOCUMENT}).json
    link = f"/api/inspect/texts/{kept['id']}"
    assert on_both(new_client(), link).json == {"document": DOCUMENT}
    assert client.delete(link).status_code == 204
    assert on_both(client, link).status_code == 404


def test_a_quiz_is_started_on_one_written_on_the_other_and_edited_on_both(
    instances, client, run_jobs
):
    quiz = client.post("/quiz", json={"document": DOCUMENT, "count": 2}).json
    run_jobs(instances[1])
    assert on_both(client, f"/api/jobs/{quiz['job']['id']}").json["state"] == "done"
    for title in ("Bridges", "Harbours"):
        assert client.patch(f"/quiz/{quiz['id']}", json={"title": title}).status_code == 200
    written = on_both(client, f"/quiz/{quiz['id']}/questions").json
    assert written["title"] == "Harbours" and written["questions"]


def test_a_rater_is_served_by_either_and_each_rating_counts_once(
    instances, client, new_client, run_jobs
):
    rows = [
        {"context": DOCUMENT, "question": f"What happened in {year}?", "answer": year}
        for year in ("1934", "1951")
    ]
    form = {"data": (io.BytesIO(json.dumps(rows).encode()), "data.json"), "reference": "on"}
    study = client.post("/studies", data=form).json
    run_jobs(instances[1])

    rater, link, rated = new_client(), study["rater_url"], 0
    while (screen := rater.post(f"{link}/next", json={}).json)["state"] == "question":
        for _ in instances:
            rating = rater.put(f"{link}/questions/{screen['id']}", json={"scores": [4, 5]})
            assert rating.status_code == 200
        rated += 1
    ratings = on_both(client, f"/studies/{study['id']}/export/jsonl").text.splitlines()
    assert len(ratings) == rated >= len(rows)


@pytest.mark.skipif("TEST_REDIS_URL" not in os.environ, reason="It needs Redis.")
def test_the_rate_limit_counts_requests_to_both(make_app):
    settings = {"public": True, "requests_per_minute": 3, "visitors_per_address": 1}
    clients = [make_app(**settings).test_client() for _ in range(2)]
    statuses = [client.get("/api/openapi.json").status_code for client in clients * 2]
    assert statuses == [200, 200, 200, 429]
