"""One client over HTTP: start-up, the time for a question, its growth with length, and memory.

python -m benchmarks.latency [--model ace] [--data data/dev.json.gz]
"""

import statistics
from pathlib import Path
from typing import Any

import click

from benchmarks.server import Client, request_bodies, serve

LONG_DOCUMENT = 200_000
FILLER = "The weather was mild that year, and little else is recorded of it.\n\n"


def buried(body: dict[str, Any]) -> dict[str, Any]:
    """The same request, with its paragraph in the middle of a very long document."""
    half = FILLER * (LONG_DOCUMENT // 2 // len(FILLER))
    moved = {name: body[name] + len(half) for name in ("answer_start", "answer_end")}
    return body | moved | {"document": f"{half}{body['document']}\n\n{half}"}


def milliseconds(client: Client, path: str, body: dict[str, Any]) -> float:
    status, seconds = client.time(path, body)
    if status != 200:
        raise click.ClickException(f"{path} gave status {status}.")
    return seconds * 1000


@click.command(help=__doc__)
@click.option("--model", default="ace")
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A SQuAD file.")
@click.option("--count", default=200, help="How many questions to time.")
def main(model: str, data: Path | None, count: int) -> None:
    bodies = request_bodies(data, model, count)
    with serve(bodies[0]) as server:
        client = Client(server.port)
        for body in bodies[:20]:
            milliseconds(client, "/api/generate", body)
        short, long = [], []
        for body in (bodies * count)[:count]:
            short.append(milliseconds(client, "/api/generate", body))
            long.append(milliseconds(client, "/api/generate", buried(body)))

        median = statistics.median(short)
        print(f"From the start to the first question: {server.start_seconds:.1f} s")
        print(f"A question: median {median:.0f} ms, ", end="")
        print(f"95th percentile {statistics.quantiles(short, n=20)[-1]:.0f} ms")
        print(f"In {LONG_DOCUMENT:,} characters: {statistics.median(long) / median:.2f} times that")
        print(f"Memory of the worker: {server.worker_megabytes():.0f} MB")

        checks = [body | {"model": None, "question": "What was it?"} for body in bodies[:20]]
        if all(client.time("/api/check", body)[0] == 200 for body in checks):
            print(f"With the reader too: {server.worker_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
