"""Gradient-boosted trees (LightGBM) on the n-grams that say most about the label."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from sentiflow.arrays import Floats
from sentiflow.models.family import Examples, Fit, Lesson
from sentiflow.models.ngram_columns import NgramColumns
from sentiflow.settings import CandidateSettings
from sentiflow.text.documents import Documents

if TYPE_CHECKING:
    from lightgbm import Booster, Dataset

SCORING_NEEDS = ["lightgbm"]


class Settings(CandidateSettings):
    ngrams: PositiveInt
    max_trees: PositiveInt
    patience: PositiveInt
    leaves: int = Field(ge=2)
    learning_rate: PositiveFloat
    ngram_share_per_tree: float = Field(gt=0, le=1)


@dataclass(frozen=True)
class Trees:
    columns: NgramColumns
    booster: "Booster"

    def scores(self, documents: Documents) -> Floats:
        matrix = self.columns.matrix(documents.ngrams)
        raw = np.asarray(self.booster.predict(matrix, raw_score=True))
        return raw if raw.ndim == 2 else np.column_stack([np.zeros_like(raw), raw])

    def save(self, folder: Path) -> None:
        np.save(folder / "ngrams.npy", self.columns.buckets)
        self.booster.save_model(folder / "trees.txt")


def fit(settings: Settings, lesson: Lesson) -> Fit:
    import lightgbm

    columns = _telling_ngrams(lesson.train, settings.ngrams)
    options = _options(settings, lesson)

    def dataset(examples: Examples) -> "Dataset":
        return lightgbm.Dataset(columns.matrix(examples.documents.ngrams), examples.labels)

    train, losses = dataset(lesson.train), dict[str, dict[str, list[float]]]()
    booster = lightgbm.train(
        options,
        train,
        settings.max_trees,
        valid_sets=[train, dataset(lesson.validation)],
        valid_names=["train", "validation"],
        callbacks=[
            lightgbm.early_stopping(settings.patience, verbose=False),
            lightgbm.record_evaluation(losses),
        ],
    )
    trees = booster.best_iteration

    def refit(examples: Examples) -> Trees:
        return Trees(columns, lightgbm.train(options, dataset(examples), trees))

    curves = {f"{side}_loss": loss for side, kinds in losses.items() for loss in kinds.values()}
    return Fit(Trees(columns, booster), curves, {"trees": trees, "ngrams": len(columns)}, refit)


def load(folder: Path) -> Trees:
    from lightgbm import Booster

    columns = NgramColumns(np.load(folder / "ngrams.npy"))
    return Trees(columns, Booster(model_file=folder / "trees.txt"))


def _telling_ngrams(examples: Examples, most: int) -> NgramColumns:
    from sklearn.feature_selection import chi2

    ngrams = examples.documents.ngrams
    frequent = NgramColumns.frequent_in(ngrams, min_texts=_min_leaf_rows(examples))
    strength, _ = chi2(frequent.matrix(ngrams), examples.labels)
    return NgramColumns(np.sort(frequent.buckets[np.argsort(-strength, kind="stable")[:most]]))


def _min_leaf_rows(examples: Examples) -> int:
    # LightGBM's default of 20 leaves a small file with almost no word to split on.
    return int(np.clip(len(examples) // 1000, 2, 20))


def _options(settings: Settings, lesson: Lesson) -> dict[str, Any]:
    classes = lesson.train.classes
    return {
        "objective": "binary" if classes == 2 else "multiclass",
        "num_class": 1 if classes == 2 else classes,
        "num_leaves": settings.leaves,
        "learning_rate": settings.learning_rate,
        "feature_fraction": settings.ngram_share_per_tree,
        "min_data_in_leaf": _min_leaf_rows(lesson.train),
        "min_data_in_bin": 1,
        "lambda_l2": 1.0,
        # On few rows, threads spend longer waiting for each other than working. 0 means all cores.
        "num_threads": 1 if len(lesson.train) < 5_000 else 0,
        "force_row_wise": True,
        "deterministic": True,
        "seed": lesson.seed,
        "verbosity": -1,
    }
