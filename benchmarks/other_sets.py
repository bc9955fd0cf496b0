"""The default run on the smaller sets, and ratings on IMDb, beside the peers on the same rows."""

from functools import partial
from pathlib import Path

import numpy as np
import peers
import polars as pl
from inputs import DATA, IMDB, books, sides
from measuring import in_seconds, measured
from sklearn.linear_model import Ridge
from sklearn.metrics import accuracy_score, f1_score, mean_absolute_error
from sklearn.model_selection import StratifiedKFold

from sentiflow.corpus.reviews import read_reviews

_METRICS = {"accuracy": accuracy_score, "macro_f1": partial(f1_score, average="macro")}


def tables(scratch: Path) -> dict[str, list[list[str]]]:
    books().write_csv(scratch / "books.csv")
    sets = {
        "UCI sentences, 3 folds": ("accuracy", list(_uci_folds(scratch))),
        "SST-5": ("accuracy", [[DATA / "sst5"]]),
        "Senti4SD": ("macro_f1", [[DATA / "senti4sd"]]),
        "waimai, in Chinese": ("macro_f1", [[DATA / "other" / "waimai_10k.csv"]]),
        "Amazon books, 5 stars": ("macro_f1", [[scratch / "books.csv"]]),
    }
    rows = [["set", "test rows", "metric", "winner", "run", "Sentiflow", "fastText", "TF-IDF"]]
    for name, (metric, calls) in sets.items():
        runs = [
            _classify(scratch / f"{name} {number}", call, metric, han="Chinese" in name)
            for number, call in enumerate(calls)
        ]
        winners, figures = zip(*runs, strict=True)
        tested, seconds, *scores = np.mean(figures, axis=0)
        cells = [f"{100 * score:.1f}" for score in scores]
        cells[np.argmax(scores)] = f"**{cells[np.argmax(scores)]}**"
        winner = ", ".join(f"`{each}`" for each in dict.fromkeys(winners))
        how = metric.replace("_f", "-F")
        rows.append([name, f"{tested * len(runs):,.0f}", how, winner, in_seconds(seconds), *cells])
    return {"sets": [*rows, _ratings(scratch / "ratings")]}


def _classify(folder: Path, call: list, metric: str, *, han: bool) -> tuple[str, list[float]]:
    run = measured("run", *call, "--json", workspace=folder)
    (seen, unseen), winner = sides(folder), run.json["winner"]
    rivals = [
        peers.fasttext(seen, rate=1.0, han=han),  # the higher rate suits small sets
        peers.tfidf(
            seen, analyzer="char" if han else "word", min_df=1, balanced=metric == "macro_f1"
        ),
    ]
    theirs = [_METRICS[metric](unseen["label"], each(unseen["text"].to_list())) for each in rivals]
    ours = run.json["candidates"][winner]["test"][metric]
    return winner, [unseen.height, run.seconds, ours, *theirs]


def _uci_folds(scratch: Path):
    rows = read_reviews(DATA / "uci").rows.select("text", "label")
    folds = StratifiedKFold(3, shuffle=True, random_state=0).split(rows["text"], rows["label"])
    for number, (train, test) in enumerate(folds):
        rows[train].write_csv(scratch / f"train{number}.csv")
        rows[test].write_csv(scratch / f"test{number}.csv")
        yield [scratch / f"train{number}.csv", "--test", scratch / f"test{number}.csv"]


def _ratings(folder: Path) -> list[str]:
    options = ["--label", "rating", "--stars", "ratings", "--models", "nblr", "--json"]
    run = measured("run", IMDB, *options, workspace=folder)
    seen, unseen = (rows.cast({"label": pl.Float64}) for rows in sides(folder))
    ridge = peers.tfidf_pipeline().set_params(logisticregression=Ridge())
    predicted = ridge.fit(seen["text"], seen["label"]).predict(unseen["text"]).clip(1, 10)
    errors = (
        run.json["candidates"]["nblr"]["test"]["mae"],
        mean_absolute_error(unseen["label"], predicted),
    )
    ours, theirs = (f"**{each:.2f}**" if each == min(errors) else f"{each:.2f}" for each in errors)
    name, rows = "IMDb's ratings, 1 to 10", f"{unseen.height:,}"
    return [name, rows, "MAE", "only `nblr` ran", in_seconds(run.seconds), ours, "", theirs]
