"""A study of given questions, which needs no model, and a rater who works through the routes."""

import io
import json

import pytest

from app.studies import preparing
from qgen_model.evaluation.metrics import METRICS

SUBJECTS = ["bridge", "harbour", "library", "museum", "orchard", "railway", "theatre", "windmill"]
VERBS = ["opened", "flooded", "burned", "closed", "moved", "failed", "reopened", "collapsed"]
WORDINGS = {
    "reference": "In which year was it that the {} {}?",
    "careful": "When was it that the {} {}?",
    "hasty": "what did the {} {} in ?",
}


def as_file(content, name):
    return io.BytesIO(json.dumps(content).encode()), name


def study_form(items=8, wordings=None, **design):
    topics = {f"q{i}": (SUBJECTS[i % 8], VERBS[i % 8]) for i in range(items)}
    wordings = WORDINGS | (wordings or {})
    rows = [
        {
            "id": key,
            "context": f"The {subject} {verb} in {1900 + number}.",
            "question": wordings["reference"].format(subject, verb),
            "answer": str(1900 + number),
        }
        for number, (key, (subject, verb)) in enumerate(topics.items())
    ]
    return {
        "design": json.dumps(design),
        "data": as_file(rows, "data.json"),
        "reference": "on",
        "predictions": [
            as_file({key: wording.format(*topic) for key, topic in topics.items()}, f"{name}.json")
            for name, wording in wordings.items()
            if name != "reference"
        ],
    }


class Study:
    """A study as its owner reaches it."""

    def __init__(self, client, outline):
        self.client, self.id = client, outline["id"]
        self.path = f"/studies/{self.id}"
        self.rater_path = outline["rater_url"].removeprefix("http://localhost")

    def summary(self):
        return self.client.get(f"{self.path}.json").json

    def export(self, kind):
        return self.client.get(f"{self.path}/export/{kind}").text

    def rows(self, kind="jsonl"):
        return [json.loads(line) for line in self.export(kind).splitlines()]

    def post(self, action, **form):
        return self.client.post(f"{self.path}/{action}", data=form)


class Rater:
    """Someone with the raters' link, in a browser of their own."""

    def __init__(self, client, path, query):
        self.client, self.path, self.query = client, path, query

    def call(self, method, path, body=None):
        return self.client.open(
            f"{self.path}/{path}", method=method, json=body, query_string=self.query
        )

    def next(self, **body):
        return self.call("POST", "next", body).json

    def respond(self, screen, **response):
        return self.call("PUT", f"questions/{screen['id']}", response)

    def rate(self, most=1000, judge=lambda screen: [4, 4], **response):
        screens = []
        while len(screens) < most and (screen := self.next())["state"] == "question":
            assert self.respond(screen, scores=judge(screen), **response).status_code == 200
            screens.append(screen)
        return screens


@pytest.fixture(name="study_form")
def study_form_fixture():
    return study_form


@pytest.fixture
def make_study(client, run_jobs, monkeypatch):
    quick = {name: metric for name, metric in METRICS.items() if metric.by_default}
    monkeypatch.setattr(preparing, "METRICS", quick)

    def make(form=None, **options):
        reply = client.post("/studies", data=form or study_form(**options))
        assert reply.status_code == 201, reply.json
        run_jobs()
        return Study(client, reply.json)

    return make


@pytest.fixture
def new_rater(new_client):
    return lambda study, **query: Rater(new_client(), study.rater_path, query)
