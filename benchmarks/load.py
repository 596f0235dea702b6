"""Many clients over HTTP: refusals, throughput against one client, a page's wait, and memory.

python -m benchmarks.load [--model ace] [--clients 16] [--requests 10000] [--workers 1]
"""

import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from benchmarks.server import Client, request_bodies, serve

ROUNDS = 10
PAGE = "/studies"


@dataclass
class Round:
    statuses: Counter[int]
    per_second: float
    page_seconds: list[float]


def run_round(port: int, bodies: list[dict[str, Any]], clients: int, requests: int) -> Round:
    """Share the requests among the clients, while one more reads a page that needs no model."""
    remaining = iter((bodies * requests)[:requests])

    def ask() -> list[int]:
        client = Client(port)
        return [client.time("/api/generate", body)[0] for body in remaining]

    statuses: Counter[int] = Counter()
    page_seconds, began = [], time.perf_counter()
    with ThreadPoolExecutor(clients) as threads:
        asking = [threads.submit(ask) for _ in range(clients)]
        while wait(asking, timeout=0.5).not_done:
            status, seconds = Client(port).time(PAGE)
            page_seconds.append(seconds)
            if status != 200:
                raise click.ClickException(f"{PAGE} gave status {status}.")
    for client in asking:
        statuses.update(client.result())
    return Round(statuses, requests / (time.perf_counter() - began), page_seconds)


@click.command(help=__doc__)
@click.option("--model", default="ace")
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A SQuAD file.")
@click.option("--clients", default=16)
@click.option("--requests", default=10_000, help="How many the clients send in all.")
@click.option("--workers", default=1)
def main(model: str, data: Path | None, clients: int, requests: int, workers: int) -> None:
    bodies, size = request_bodies(data, model), requests // ROUNDS
    with serve(bodies[0], workers) as server:
        run_round(server.port, bodies, clients, min(size, len(bodies)))  # To warm up.
        alone = run_round(server.port, bodies, 1, size)
        rounds, megabytes = [], []
        for _ in range(ROUNDS):
            rounds.append(run_round(server.port, bodies, clients, size))
            megabytes.append(f"{server.worker_megabytes():.0f}")

    together = statistics.harmonic_mean([one.per_second for one in rounds])
    page = statistics.median([seconds for one in rounds for seconds in one.page_seconds] or [0])
    print(
        f"Statuses with {clients} clients: {dict(sum((one.statuses for one in rounds), Counter()))}"
    )
    print(f"Questions a second: {alone.per_second:.1f} alone, {together:.1f} together, ", end="")
    print(f"a ratio of {together / alone.per_second:.2f}")
    print(f"A page without a model, meanwhile: median {page * 1000:.0f} ms")
    print(f"Memory of a worker after each {size:,} requests: {', '.join(megabytes)} MB")


if __name__ == "__main__":
    main()
