"""How many flipped labels `audit` finds, and how many labels `label-next` saves."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from cleanlab.filter import find_label_issues
from inputs import DATA, IMDB
from measuring import measured
from sklearn.model_selection import train_test_split

from sentiflow.corpus.examples import examples_of
from sentiflow.corpus.reviews import read_reviews
from sentiflow.labelling.audit import held_out_chances, most_doubtful
from sentiflow.labelling.choice import most_instructive
from sentiflow.models.classifier import Classifier
from sentiflow.models.family import Examples
from sentiflow.models.training import train_classifier
from sentiflow.params import default_params

PARAMS = default_params()
_FLIPPED, _TOP = 0.05, 500
_VALIDATION, _FIRST, _A_ROUND = 75, 400, 200
_HELD = 3


def tables(scratch: Path) -> dict[str, list[list[str]]]:
    imdb, senti = read_reviews(IMDB).rows, read_reviews(DATA / "senti4sd").rows
    waimai = read_reviews(DATA / "other" / "waimai_10k.csv").rows
    pool, unseen = train_test_split(np.arange(waimai.height), test_size=0.25, random_state=0)
    simulations = [
        ("IMDb", *_given(imdb), "nblr", (2_000, 8_000), 5),
        ("waimai", waimai[pool], waimai[unseen], "nblr", (2_000, 4_000), 5),
        ("Senti4SD", *_given(senti), "encoder", (2_000,), 3),
    ]
    saved = [["set", "model", "seeds", "random labels", "their accuracy", "picked labels", "saved"]]
    for name, pool, unseen, model, budgets, seeds in simulations:
        simulation = Simulation(_examples(pool, scratch), _examples(unseen, scratch), model)
        saved += [[name, f"`{model}`", str(seeds), *row] for row in simulation.rows(budgets, seeds)]
    return {"audit": _audit(*_given(imdb), scratch), "label-next": saved}


def _audit(train: pl.DataFrame, test: pl.DataFrame, scratch: Path) -> list[list[str]]:
    flipped = np.random.default_rng(0).permutation(train.height) < _FLIPPED * train.height
    wrong = train["label"].replace({"neg": "pos", "pos": "neg"})
    noisy = train.select("text", label=wrong.zip_with(pl.Series(flipped), train["label"]))
    noisy.write_csv(scratch / "train.csv")
    test.select("text", "label").write_csv(scratch / "test.csv")
    measured("add", "train.csv", "--test", "test.csv", workspace=scratch)
    run = measured("audit", "-n", _TOP, "--json", workspace=scratch)
    listed = [row["line"] - 2 for row in run.json["suspects"]]

    examples = _examples(noisy, scratch)
    labels, chances = examples.labels, held_out_chances(examples, PARAMS.candidates["nblr"], 0)
    rankings = {
        "`sentiflow audit`": listed,
        "on one set of probabilities: as `audit` ranks them": most_doubtful(labels, chances),
        "cleanlab's `find_label_issues`": find_label_issues(
            labels, chances, return_indices_ranked_by="self_confidence", n_jobs=1
        ),
        "sorted by the label's probability": np.argsort(chances[np.arange(len(labels)), labels]),
    }
    rows = [[name, f"{flipped[order[:_TOP]].mean():.1%}"] for name, order in rankings.items()]
    return [["ranking", f"flipped rows in the top {_TOP}"], *rows]


@dataclass(frozen=True)
class Simulation:
    pool: Examples
    unseen: Examples
    model: str

    def rows(self, budgets: tuple[int, ...], seeds: int) -> list[list[str]]:
        orders = [np.random.default_rng(seed).permutation(len(self.pool)) for seed in range(seeds)]
        bars = [np.mean([self._accuracy(self._fit(o[:n])) for o in orders]) for n in budgets]
        # Averaged before the crossing is sought, or each seed's luckiest round would count.
        rounds, curve = zip(*map(self._picking, orders), strict=True), []
        while len(curve) * _A_ROUND < max(budgets) and min(curve[-_HELD:], default=0) < max(bars):
            curve.append(np.mean(next(rounds)))

        rows = []
        for budget, bar in zip(budgets, bars, strict=True):
            reached = [at for at in range(len(curve) - _HELD + 1) if min(curve[at:][:_HELD]) >= bar]
            need = _FIRST + _A_ROUND * reached[0] if reached else None
            outcome = [f"{need:,}", f"{1 - need / budget:.0%}"] if need else ["not reached", "none"]
            rows.append([f"{budget:,}", f"{bar:.1%}", *outcome])
        return rows

    def _picking(self, order: np.ndarray) -> Iterator[float]:
        """The accuracy at the random start, and after each round of picks."""
        known, rest = order[:_FIRST], order[_FIRST:]
        while True:
            classifier, left = self._fit(known), self.pool.documents.take(rest)
            yield self._accuracy(classifier)
            picks = most_instructive(left.cleaned, classifier.probabilities(left), _A_ROUND)
            known, rest = np.r_[known, rest[picks]], np.delete(rest, picks)

    def _fit(self, known: np.ndarray) -> Classifier:
        train, validation = self.pool.take(known[_VALIDATION:]), self.pool.take(known[:_VALIDATION])
        names = list(map(str, range(self.pool.classes)))
        return train_classifier(self.model, PARAMS, train, validation, names).classifier

    def _accuracy(self, classifier: Classifier) -> float:
        chances = classifier.probabilities(self.unseen.documents)
        return float(
            np.mean(classifier.card.calibration.decide(chances).chosen == self.unseen.labels)
        )


def _given(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    return rows.filter(given_side="train"), rows.filter(given_side="test")


def _examples(rows: pl.DataFrame, cache: Path) -> Examples:
    return examples_of(rows, rows["label"].unique().sort().to_list(), PARAMS, cache)
