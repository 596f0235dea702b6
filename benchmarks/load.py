"""Many clients over HTTP: refusals, throughput against one client, a rater's wait, and memory.

python -m benchmarks.load [--model ace] [--clients 16] [--requests 10000] [--workers 2]
"""

import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from app.server import WORKERS
from benchmarks.server import Client, request_bodies, serve

ROUNDS = 10


@dataclass
class Load:
    """Sends rounds of requests, and keeps what came of them."""

    port: int
    bodies: list[dict[str, Any]]
    page: str
    statuses: Counter[int] = field(default_factory=Counter)
    replies: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """The hashes of the replies to each of the bodies."""

    def run(self, clients: int, requests: int) -> tuple[float, list[float]]:
        """Questions a second, and the milliseconds that the page took meanwhile."""
        remaining = iter([number % len(self.bodies) for number in range(requests)])

        def ask() -> list[tuple[int, int, int]]:
            client = Client(self.port)
            sent = ((one, client.send("/api/generate", self.bodies[one])) for one in remaining)
            return [(one, reply.status, hash(reply.body)) for one, reply in sent]

        page_times, began = [], time.perf_counter()
        with ThreadPoolExecutor(clients) as threads:
            asking = [threads.submit(ask) for _ in range(clients)]
            while wait(asking, timeout=0.5).not_done:
                page_times.append(Client(self.port).milliseconds(self.page))
        per_second = requests / (time.perf_counter() - began)
        for one, status, digest in (outcome for client in asking for outcome in client.result()):
            self.statuses[status] += 1
            self.replies[one].add(digest)
        return per_second, page_times


@click.command(help=__doc__)
@click.option("--model", default="ace")
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="A SQuAD file.")
@click.option("--clients", default=16)
@click.option("--requests", default=10_000, help="How many the clients send in all.")
@click.option("--workers", default=WORKERS)
def main(model: str, data: Path | None, clients: int, requests: int, workers: int) -> None:
    size = requests // ROUNDS
    bodies = request_bodies(data, model)[:size]
    with serve(bodies[0], workers) as server:
        study = server.upload("/studies", "data", bodies[:5], reference="on")
        load = Load(server.port, bodies, urlsplit(study["rater_url"]).path)
        load.run(clients, len(bodies))  # To warm up.
        together, page_times, megabytes = [], [], []
        for _ in range(ROUNDS):
            per_second, times = load.run(clients, size)
            together.append(per_second)
            page_times += times
            megabytes.append(f"{server.worker_megabytes():.0f}")
        alone, _ = load.run(1, size)
        shared = server.shared_megabytes()

    many = statistics.harmonic_mean(together)
    varied = sum(len(replies) > 1 for replies in load.replies.values())
    print(f"Statuses: {dict(load.statuses)}")
    print(f"Requests whose reply ever differed, alone or under load: {varied} of {len(bodies)}")
    print(f"Questions a second: {alone:.1f} for one client, {many:.1f} for {clients}, ", end="")
    print(f"a ratio of {many / alone:.2f}")
    print(f"A rating page, meanwhile: median {statistics.median(page_times or [0]):.0f} ms")
    print(f"Memory of a worker after each {size:,} requests: {', '.join(megabytes)} MB")
    print(f"Of that, shared with other processes: {shared:.0f} MB")


if __name__ == "__main__":
    main()
