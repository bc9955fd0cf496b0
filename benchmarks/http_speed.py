"""`sentiflow serve` with nblr against `mlflow models serve` with TF-IDF and logistic regression.

Each server gets the same one core, and the callers another. A request holds one IMDb review.

python benchmarks/http_speed.py [--seconds 8] [--requests 100000]
"""

import argparse
import asyncio
import json
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import uvloop

from sentiflow.corpus.sample import sample_rows
from sentiflow.models.classifier import IN_PACKAGE
from sentiflow.models.family import Examples
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params
from sentiflow.privacy import silence_telemetry
from sentiflow.servers import HOST, free_port, running
from sentiflow.text.documents import Documents
from sentiflow.workspace import Workspace

TRAINING_ROWS, CALLERS, LABELS = 5_000, (1, 16), ["negative", "positive"]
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
    documents = Documents.from_raw(rows["text"], params.tokens, params.features.longest_ngram)
    examples = Examples(documents, (rows["label"] == LABELS[1]).cast(int).to_numpy(), len(LABELS))
    (package / IN_PACKAGE).mkdir(parents=True)
    trained = train_classifier("nblr", params, *next(examples.folds(5)), LABELS)
    trained.classifier.save(package / IN_PACKAGE)
    registry = Registry(workspace, params.registry.name)
    for _ in range(2):
        run = registry.client.create_run("0").info.run_id
        registry.register(run, package, {"candidate": "nblr"})
    return lambda number: registry.set_alias(CHAMPION, registry.find(str(number)))


def save_tfidf(folder: Path, rows: pl.DataFrame) -> None:
    import mlflow.sklearn
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LogisticRegression())
    pipeline.fit(rows["text"].to_list(), rows["label"].to_list())
    mlflow.sklearn.save_model(
        pipeline, str(folder), pip_requirements=[], serialization_format="cloudpickle"
    )


@contextmanager
def serving(*command: object) -> Iterator[int]:
    port, path = free_port(), f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    quietly = ["sh", "-c", 'exec "$@" >/dev/null', "sh", "taskset", "-c", CORES[0]]
    arguments = [*map(str, [*quietly, *command, "--host", HOST, "--port", port])]
    with running(str(command[0]), port, arguments, os.environ | {"PATH": path}) as server:
        server.wait_until_listening()
        yield port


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


def speed(name: str, port: int, requests: Iterator[bytes], callers: int, seconds: float) -> float:
    send(port, islice(requests, 50), callers)
    start = time.perf_counter()
    replies = send(
        port, takewhile(lambda _: time.perf_counter() < start + seconds, requests), callers
    )
    assert all(each.status == 200 and b"tive" in each.body for each in replies), replies[0]
    rate = len(replies) / (replies[-1].received - start)
    p50, p99 = np.percentile([1000 * (each.received - each.sent) for each in replies], [50, 99])
    print(f"{name}, {callers} at once: {rate:,.0f} requests/s, p50 {p50:.1f} ms, p99 {p99:.1f} ms")
    return rate


def across_a_promotion(
    port: int, requests: Iterator[bytes], count: int, promote: Callable[[int], None]
) -> None:
    promoted_at = []

    def promoting(number: int, request: bytes) -> bytes:
        if number == count // 4:
            promote(2)
            promoted_at.append(time.perf_counter())
        return request

    replies = send(port, map(promoting, range(count), requests), max(CALLERS))
    versions = [json.loads(each.body).get("version") for each in replies]
    errors = sum(each.status != 200 for each in replies)
    print(f"{len(replies):,} requests across a promotion: {errors} errors; {Counter(versions)}")
    print(f"followed in {replies[versions.index(2)].received - promoted_at[0]:.1f} s")


def main(folder: Path, seconds: float, count: int) -> None:
    rows = sample_rows().sample(TRAINING_ROWS + 1_000, seed=0, shuffle=True)
    promote = register_nblr_twice(Workspace(folder), rows[:TRAINING_ROWS])
    promote(1)
    save_tfidf(folder / "tfidf", rows[:TRAINING_ROWS])
    os.sched_setaffinity(0, CORES[-1:])
    texts = rows["text"][TRAINING_ROWS:]

    requests = requests_to("/invocations", "inputs", texts)
    rival = ["mlflow", "models", "serve", "-m", folder / "tfidf", "--env-manager", "local"]
    with serving(*rival) as port:
        rates = {callers: speed("mlflow", port, requests, callers, seconds) for callers in CALLERS}
    requests = requests_to("/predict", "texts", texts)
    with serving("sentiflow", "serve", "--workspace", folder) as port:
        for callers, rate in rates.items():
            print(f"  {speed('sentiflow', port, requests, callers, seconds) / rate:.1f}x mlflow")
        across_a_promotion(port, requests, count, promote)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="for each timing")
    parser.add_argument("--requests", type=int, default=100_000, help="across the promotion")
    options = parser.parse_args()
    silence_telemetry()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), options.seconds, options.requests)
