"""Scoring beside its peers, from raw text and on the same cores; then start-up and memory.

python benchmarks/scoring_speed.py --workspace FOLDER [nblr lstm blend startup memory]

The workspace is one trained on IMDb. The peer for `nblr` needs `pip install fasttext-wheel`.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from commands import measured
from scoring_peers import Peer, fasttext_peer, keras_peers, tfidf_peer

import sentiflow
from sentiflow.models.cascade import Cascade
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace


def compare(predictor: Predictor, peers: dict[str, Peer], texts: list[str], rounds: int) -> None:
    """They take turns, and each one's best round counts."""
    name = predictor.name
    contenders: dict[str, Callable[[list[str]], Any]] = {name: predictor.predict, **peers}
    seconds = dict.fromkeys(contenders, np.inf)
    for score in contenders.values():
        score(texts[:20])
    for _ in range(rounds):
        for contender, score in contenders.items():
            started = time.perf_counter()
            score(texts)
            seconds[contender] = min(seconds[contender], time.perf_counter() - started)
    print(f"{name}: {len(texts) / seconds[name]:,.0f} reviews/s on {len(texts):,} reviews")
    for peer in peers:
        ratio = seconds[peer] / seconds[name]
        print(f"  {ratio:.1f} times {peer} ({len(texts) / seconds[peer]:,.0f} reviews/s)")


def unseen_texts(workspace: Workspace, rows: int) -> list[str]:
    texts = pl.read_parquet(workspace.split("test"))["text"]
    return texts.sample(min(rows, len(texts)), shuffle=True, seed=0).to_list()


def nblr(workspace: Workspace, scratch: Path) -> None:
    train = pl.read_parquet(workspace.split("train"))
    peers = {"fastText": fasttext_peer(train, scratch), "TF-IDF + logistic": tfidf_peer(train)}
    compare(sentiflow.load(workspace.root, "nblr"), peers, unseen_texts(workspace, 25_000), 3)


def lstm(workspace: Workspace, scratch: Path) -> None:
    predictor = sentiflow.load(workspace.root, "lstm")
    peers, texts = keras_peers(workspace, predictor), unseen_texts(workspace, 5_000)
    for peer in peers.values():
        probabilities = predictor.classifier.card.calibration.probabilities(peer(texts[:100]))
        expected = predictor.predict(texts[:100]).probabilities
        np.testing.assert_allclose(probabilities, expected, atol=1e-3)
    compare(predictor, peers, texts, 2)


def blend(workspace: Workspace, scratch: Path) -> None:
    predictor = sentiflow.load(workspace.root, "blend")
    cascade = predictor.classifier.model
    if not (isinstance(cascade, Cascade) and cascade.second):
        raise sentiflow.SentiflowError("this blend has no encoder")
    encoder = Predictor(replace(predictor.classifier, model=cascade.second.encoder))
    compare(predictor, {"its encoder alone": encoder.predict}, unseen_texts(workspace, 1_500), 1)


def startup(workspace: Workspace, scratch: Path) -> None:
    export = exported_nblr(workspace, scratch)
    for place, model in {"the registry's champion": "champion", "an exported nblr": export}.items():
        call = ("predict", "Not bad at all", "--model", model)
        seconds = [measured(*call, workspace=workspace.root).seconds for _ in range(5)]
        print(f"predict, whole process, {place}: {statistics.median(seconds):.2f} s")


def memory(workspace: Workspace, scratch: Path) -> None:
    short = pl.Series(unseen_texts(workspace, 25_000)).str.head(80)
    export = exported_nblr(workspace, scratch)
    for rows in (500_000, 5_000_000):
        texts = short.gather(np.arange(rows) % len(short))
        pl.DataFrame({"text": texts}).with_row_index("id").write_csv(scratch / "in.csv")
        call = ("predict", "--input", "in.csv", "--output", "out.csv", "--model", export, "--json")
        run = measured(*call, workspace=scratch)
        print(f"{run.json['rows']:,} short rows, CSV to CSV: {run.cost}")


def exported_nblr(workspace: Workspace, scratch: Path) -> Path:
    measured("export", scratch / "nblr", "--model", "nblr", workspace=workspace.root)
    return scratch / "nblr"


PARTS = {part.__name__: part for part in (startup, memory, nblr, blend, lstm)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Workspace.at, required=True)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: all")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {', '.join(unknown)}")
    print(f"{pl.thread_pool_size()} cores")
    for chosen in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            try:
                PARTS[chosen](options.workspace, Path(folder))
            except sentiflow.SentiflowError as error:
                print(f"{chosen}: not measured, as {error}")
