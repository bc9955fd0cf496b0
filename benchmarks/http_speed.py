"""`sentiflow serve` with nblr against `mlflow models serve` with TF-IDF and logistic regression.

Each server gets the same one core, and the callers another. A request holds one IMDb review.
"""

import asyncio
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import uvloop
from measuring import BIN, timed
from peers import tfidf_pipeline

from sentiflow.corpus.examples import examples_of
from sentiflow.corpus.sample import sample_rows
from sentiflow.models.classifier import IN_PACKAGE
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params
from sentiflow.servers import HOST, Server, free_port, running
from sentiflow.workspace import Workspace

TRAINING_ROWS, CALLERS, LABELS = 5_000, (1, 16), ["negative", "positive"]
SECONDS, ACROSS_A_PROMOTION = 8, 100_000
CORES = sorted(os.sched_getaffinity(0))


class Reply(NamedTuple):
    sent: float
    received: float
    status: int
    body: bytes


def register_nblr_twice(workspace: Workspace, rows: pl.DataFrame) -> Callable[[int], None]:
    """Returns the way to make either version the champion."""
    from sentiflow.registry.versions import CHAMPION, Registry

    params, package = default_params(), workspace.root / "package"
    examples = examples_of(rows, LABELS, params)
    (package / IN_PACKAGE).mkdir(parents=True)
    trained = train_classifier("nblr", params, *map(examples.take, examples.folds()[0]), LABELS)
    trained.classifier.save(package / IN_PACKAGE)
    registry = Registry(workspace, params.registry.name)
    for _ in range(2):
        run = registry.client.create_run("0").info.run_id
        registry.register(run, package, {"candidate": "nblr"})
    return lambda number: registry.set_alias(CHAMPION, registry.find(str(number)))


def save_tfidf(folder: Path, rows: pl.DataFrame) -> None:
    import mlflow.sklearn

    pipeline = tfidf_pipeline().fit(rows["text"].to_list(), rows["label"].to_list())
    mlflow.sklearn.save_model(
        pipeline, str(folder), pip_requirements=[], serialization_format="cloudpickle"
    )


@contextmanager
def serving(*command: object) -> Iterator[tuple[Server, float]]:
    """The server, and the seconds that it took to start."""
    port, path = free_port(), f"{BIN}{os.pathsep}{os.environ['PATH']}"
    quietly = ["sh", "-c", 'exec "$@" >/dev/null 2>&1', "sh"]
    arguments = [*map(str, [*quietly, *command, "--host", HOST, "--port", port])]
    with running(str(command[0]), port, arguments, os.environ | {"PATH": path}) as server:
        yield server, timed(server.wait_until_listening)[1]


def requests_to(path: str, key: str, texts: pl.Series) -> Iterator[bytes]:
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
    bodies = [json.dumps({key: [text]}) for text in texts]
    return cycle(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode() for body in bodies)


def send(port: int, requests: Iterator[bytes], callers: int) -> list[Reply]:
    """Over bare sockets: an HTTP library would be slower than the server that it measures."""
    replies = []

    async def caller() -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        for request in requests:
            sent = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            replies.append(Reply(sent, time.perf_counter(), int(head.split()[1]), body))
        writer.close()

    async def crowd() -> None:
        await asyncio.wait_for(asyncio.gather(*(caller() for _ in range(callers))), 120)

    uvloop.run(crowd())
    return replies


def speed(port: int, requests: Iterator[bytes], callers: int) -> tuple[float, float]:
    """Requests a second, and the 99th percentile of their milliseconds."""
    send(port, islice(requests, 50), callers)
    start = time.perf_counter()
    timely = takewhile(lambda _: time.perf_counter() < start + SECONDS, requests)
    replies = send(port, timely, callers)
    assert all(each.status == 200 and b"tive" in each.body for each in replies), replies[0]
    p99 = np.percentile([1000 * (each.received - each.sent) for each in replies], 99)
    return len(replies) / (replies[-1].received - start), p99


def across_a_promotion(port: int, requests: Iterator[bytes], promote: Callable[[int], None]):
    promoted_at = []

    def promoting(number: int, request: bytes) -> bytes:
        if number == ACROSS_A_PROMOTION // 4:
            promote(2)
            promoted_at.append(time.perf_counter())
        return request

    replies = send(port, map(promoting, range(ACROSS_A_PROMOTION), requests), max(CALLERS))
    first = next(each for each in replies if json.loads(each.body).get("version") == 2)
    errors = sum(each.status != 200 for each in replies)
    return [
        ["requests across a promotion", "errors", "seconds until the new version answered"],
        [f"{len(replies):,}", str(errors), f"{first.received - promoted_at[0]:.1f}"],
    ]


def tables(scratch: Path) -> dict[str, list[list[str]]]:
    rows = sample_rows().sample(TRAINING_ROWS + 1_000, seed=0, shuffle=True)
    promote = register_nblr_twice(Workspace(scratch), rows[:TRAINING_ROWS])
    promote(1)
    save_tfidf(scratch / "tfidf", rows[:TRAINING_ROWS])
    os.sched_setaffinity(0, CORES[-1:])
    texts, on_one_core = rows["text"][TRAINING_ROWS:], ["taskset", "-c", CORES[0]]

    requests = requests_to("/invocations", "inputs", texts)
    rival = ["mlflow", "models", "serve", "-m", scratch / "tfidf", "--env-manager", "local"]
    with serving(*on_one_core, *rival) as (server, _):
        theirs = {callers: speed(server.port, requests, callers) for callers in CALLERS}
    requests = requests_to("/predict", "texts", texts)
    table = [["callers", "requests a second", "MLflow's", "ratio", "p99", "MLflow's"]]
    with serving(*on_one_core, "sentiflow", "serve", "--workspace", scratch) as (server, _):
        for callers, (their_rate, their_p99) in theirs.items():
            rate, p99 = speed(server.port, requests, callers)
            rates = [f"{rate:,.0f}", f"{their_rate:,.0f}", f"{rate / their_rate:.1f}"]
            table.append([str(callers), *rates, f"{p99:.1f} ms", f"{their_p99:.1f} ms"])
        return {"http": table, "promotion": across_a_promotion(server.port, requests, promote)}
