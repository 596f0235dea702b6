"""One client over HTTP: start-up, the time for a question and what slows it, and memory.

python -m benchmarks.latency [--model ace] [--data data/dev.json.gz]
"""

import json
import statistics
import time
from pathlib import Path
from typing import Any

import click

from benchmarks.server import Client, Server, request_bodies, serve

ASK = "/api/generate"
LONG_DOCUMENT = 200_000
FILLER = "The weather was mild that year, and little else is recorded of it.\n\n"
JOB_ROWS = 2000


def buried(body: dict[str, Any]) -> dict[str, Any]:
    """The same request, with its paragraph in the middle of a very long document."""
    half = FILLER * (LONG_DOCUMENT // 2 // len(FILLER))
    moved = {name: body[name] + len(half) for name in ("answer_start", "answer_end")}
    return body | moved | {"document": f"{half}{body['document']}\n\n{half}"}


def median_beside_a_job(server: Server, bodies: list[dict[str, Any]]) -> float:
    """The median time while the job worker runs the same model over a data set."""
    rows = (bodies * JOB_ROWS)[:JOB_ROWS]
    job_id = server.upload("/api/inspect/runs", "file", rows, model=bodies[0]["model"])["job"]["id"]
    client = Client(server.port)

    def job() -> dict[str, Any]:
        return json.loads(client.send(f"/api/jobs/{job_id}").body)

    while (status := job())["state"] != "failed" and not status["progress"]:
        time.sleep(0.2)
    times = [client.milliseconds(ASK, body) for body in bodies]
    if job()["state"] != "running":
        raise click.ClickException(f"The job ended too soon: {job()}")
    return statistics.median(times)


@click.command(help=__doc__)
@click.option("--model", default="ace")
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A SQuAD file.")
@click.option("--count", default=200, help="How many questions to time.")
def main(model: str, data: Path | None, count: int) -> None:
    bodies = (request_bodies(data, model, count) * count)[:count]
    with serve(bodies[0]) as server:
        print(f"From the start to the first question: {server.start_seconds:.1f} s")
        client = Client(server.port)
        for body in bodies[:20]:
            client.milliseconds(ASK, body)
        short, long = [], []
        for body in bodies:
            short.append(client.milliseconds(ASK, body))
            long.append(client.milliseconds(ASK, buried(body)))

        median = statistics.median(short)
        print(f"A question: median {median:.0f} ms, ", end="")
        print(f"95th percentile {statistics.quantiles(short, n=20)[-1]:.0f} ms")
        print(f"In {LONG_DOCUMENT:,} characters: {statistics.median(long) / median:.2f} times that")
        print(f"Memory of the worker: {server.worker_megabytes():.0f} MB")

        checks = [body | {"model": None, "question": "What was it?"} for body in bodies[:20]]
        if all(client.send("/api/check", body).status == 200 for body in checks):
            print(f"With the reader too: {server.worker_megabytes():.0f} MB")
        client.milliseconds(ASK, bodies[0] | {"model": "ace"})
        print(f"With ace too: {server.worker_megabytes():.0f} MB")
        beside = median_beside_a_job(server, bodies)
        print(f"A question beside a long job: {beside / median:.2f} times as long")


if __name__ == "__main__":
    main()
