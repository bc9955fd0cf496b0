"""The default run on the smaller sets, and ratings on IMDb, each beside a TF-IDF baseline.

python benchmarks/accuracy.py [uci] [sst5] [senti4sd] [waimai] [ratings]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from commands import DATA, IMDB, measured
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, f1_score, mean_absolute_error
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline

from sentiflow.corpus.reviews import read_reviews


def run(folder: Path, *arguments: object) -> dict:
    return measured("run", *arguments, "--json", workspace=folder).json


def seen_and_unseen(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The very rows that Sentiflow learned from, and those that it was tested on."""
    rows = pl.read_parquet(folder / "data" / "corpus" / "reviews.parquet")
    return rows.filter(pl.col("side") != "test"), rows.filter(side="test")


def classify(folder: Path, *arguments: object, analyzer: str = "word") -> np.ndarray:
    """Accuracy and macro-F1, of the winner and then of the baseline."""
    summary = run(folder, *arguments)
    seen, unseen = seen_and_unseen(folder)
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, analyzer=analyzer)
    baseline = make_pipeline(words, LogisticRegression(C=10, max_iter=1000))
    predicted = baseline.fit(seen["text"], seen["label"]).predict(unseen["text"])
    theirs = accuracy_score(unseen["label"], predicted)
    their_f1 = f1_score(unseen["label"], predicted, average="macro")
    ours = summary["candidates"][summary["winner"]]["test"]
    print(f"  {summary['winner']} won; {unseen.height:,} test rows", flush=True)
    return 100 * np.array([ours["accuracy"], ours["macro_f1"], theirs, their_f1])


def uci(folder: Path) -> np.ndarray:
    rows = read_reviews(DATA / "uci").rows.select("text", "label")
    folds = StratifiedKFold(3, shuffle=True, random_state=0).split(rows["text"], rows["label"])
    scores = []
    for number, (train, test) in enumerate(folds):
        rows[train].write_csv(folder / "train.csv")
        rows[test].write_csv(folder / "test.csv")
        files = folder / "train.csv", "--test", folder / "test.csv"
        scores.append(classify(folder / str(number), *files))
    return np.mean(scores, axis=0)


def ratings(folder: Path) -> None:
    summary = run(folder, IMDB, "--label", "rating", "--stars", "ratings", "--models", "nblr")
    ours = summary["candidates"]["nblr"]["test"]
    seen, unseen = seen_and_unseen(folder)
    ridge = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), Ridge())
    predicted = ridge.fit(seen["text"], seen["label"].cast(float)).predict(unseen["text"])
    theirs = mean_absolute_error(unseen["label"].cast(float), predicted.clip(1, 10))
    print(
        f"ratings: nblr MAE {ours['mae']:.3f}, RMSE {ours['rmse']:.3f}, "
        f"Spearman {ours['spearman']:.3f}; ridge MAE {theirs:.3f}"
    )


SETS = {
    "uci": uci,
    "sst5": lambda folder: classify(folder, DATA / "sst5"),
    "senti4sd": lambda folder: classify(folder, DATA / "senti4sd"),
    "waimai": lambda folder: classify(folder, DATA / "other" / "waimai_10k.csv", analyzer="char"),
    "ratings": ratings,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SETS:
        with tempfile.TemporaryDirectory() as scratch:
            if (scores := SETS[name](Path(scratch))) is not None:
                line = "{}: accuracy {:.1f}, macro-F1 {:.1f}; TF-IDF {:.1f}, {:.1f}"
                print(line.format(name, *scores), flush=True)
