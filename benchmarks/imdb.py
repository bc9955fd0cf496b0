"""The default run on IMDb's official split, and its candidates beside the peers."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import peers
import polars as pl
from inputs import DATA, IMDB, sides
from measuring import in_seconds, measured, timed
from same_weights import encoder_alone, in_keras

import sentiflow
from sentiflow.corpus.examples import examples_of
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params

PEERS = {
    "fastText, 25 epochs": peers.fasttext,
    "fastText, 5 epochs at rate 1": partial(peers.fasttext, epochs=5, rate=1.0),
    "TF-IDF + logistic regression": peers.tfidf,
    "stock Keras LSTM": peers.keras_lstm,
}
_SECONDS_A_ROUND, _ROUNDS = 3, 3


def tables(scratch: Path) -> dict[str, list[list[str]]]:
    workspace = scratch / "imdb"
    run = measured("run", IMDB, "--json", workspace=workspace)
    costs = list(_costs(run, workspace))
    return {"peers": list(_side_by_side(run.json["candidates"], workspace)), "imdb": costs}


def _costs(run, workspace: Path) -> Iterator[list[str]]:
    yield ["on IMDb, with default settings", "measured"]
    yield ["`run`, in a new workspace", run.cost]
    seconds = float(re.findall(r"report +([\d.]+) s", run.progress)[0])
    size = Path(run.json["report"]).stat().st_size / 1e6
    yield ["the report's share of that", f"{in_seconds(seconds)}; the page is {size:.2f} MB"]
    yield ["`run` with nothing changed", measured("run", IMDB, workspace=workspace).cost]
    for command in (["status"], ["history"], ["predict", "Fine"], ["--help"]):
        yield [f"`{' '.join(command)}`", measured(*command, workspace=workspace).cost]
    error = run.json["candidates"][run.json["winner"]]["test"]["ece"]
    yield [f"calibration error (ECE) of the winner, `{run.json['winner']}`", f"{error:.3f}"]

    # The first of each pair is a training review; only its rewrite is unseen.
    pairs = pl.read_csv(DATA / "other" / "imdb_counterfactual_pairs.tsv", separator="\t")
    rewrites = pairs.gather_every(2, offset=1)
    truth = rewrites["Sentiment"].str.head(3).str.to_lowercase()
    for name in (run.json["winner"], "nblr"):
        right = sentiflow.load(workspace, name).predict(rewrites["Text"]).answers.labels == truth
        yield [f"`{name}` on {len(truth)} rewritten reviews", f"{right.mean():.1%}"]


def _side_by_side(cards: dict, workspace: Path) -> Iterator[list[str]]:
    seen, unseen = sides(workspace)
    texts = unseen["text"].sample(fraction=1, shuffle=True, seed=0).to_list()
    yield ["model", "accuracy", "raw text to trained", "reviews a second"]
    _prepare_and_train(seen.sample(500, seed=0))  # imports and compiled loops
    preparing, fitting_nblr = _prepare_and_train(seen)
    for name, card in cards.items():
        fitting = fitting_nblr if name == "nblr" else card["fit_seconds"]
        speed = _speed(sentiflow.load(workspace, name).predict, texts)
        yield [
            f"`{name}`",
            f"{card['test']['accuracy']:.1%}",
            in_seconds(preparing + fitting),
            speed,
        ]
    for name, train in PEERS.items():
        predict, seconds = timed(train, seen)
        accuracy = np.mean(predict(unseen["text"].to_list()) == unseen["label"].to_numpy())
        yield [name, f"{accuracy:.1%}", in_seconds(seconds), _speed(predict, texts)]
    alone = encoder_alone(sentiflow.load(workspace, "blend"))
    yield ["`blend`: its encoder on every review", "", "", _speed(alone, texts)]
    for name, predict in in_keras(sentiflow.load(workspace, "lstm"), texts[:100]).items():
        yield [f"`lstm`: {name}", "", "", _speed(predict, texts)]


def _prepare_and_train(seen: pl.DataFrame) -> tuple[float, float]:
    """Seconds to clean, tokenize and hash; and then to fit, calibrate and refit `nblr`."""
    params, labels = default_params(), seen["label"].unique().sort().to_list()

    both = [seen.filter(side=side) for side in ("train", "validation")]
    parts, preparing = timed(lambda: [examples_of(rows, labels, params) for rows in both])
    return preparing, timed(train_classifier, "nblr", params, *parts, labels)[1]


def _speed(predict: peers.Predict, texts: list[str]) -> str:
    """The best of a few rounds, each on all the texts or on a few seconds' worth."""
    predict(texts[:200])
    rows = max(int(_SECONDS_A_ROUND * 200 / timed(predict, texts[200:400])[1]), 400)
    # A small probe understates a fast model, so the first round can widen the others.
    rows = max(int(_SECONDS_A_ROUND * len(texts[:rows]) / timed(predict, texts[:rows])[1]), 400)
    seconds = min(timed(predict, texts[:rows])[1] for _ in range(_ROUNDS))
    return f"{float(f'{len(texts[:rows]) / seconds:.3g}'):,.0f}"
