"""Find the labels that are most likely wrong. Only training rows are looked at.

Correcting test or validation labels wherever a model disagrees would raise its score for nothing.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from cleanlab.count import num_label_issues
from cleanlab.rank import get_label_quality_scores

from sentiflow.arrays import Floats, Ints
from sentiflow.corpus.examples import examples_of
from sentiflow.corpus.labels import order_labels
from sentiflow.errors import SentiflowError
from sentiflow.labelling.labelled import Labelled
from sentiflow.models.calibration import softmax
from sentiflow.models.cross_fitting import held_out_scores
from sentiflow.models.family import Examples, Lesson
from sentiflow.models.stacking import fit_log_odds
from sentiflow.models.stand_in import with_stand_in
from sentiflow.params import Params
from sentiflow.settings import CandidateSettings
from sentiflow.spreadsheet import MOST_CELL_CHARACTERS
from sentiflow.workspace import Workspace


@dataclass(frozen=True)
class Audit:
    judge: str
    labels: list[str]
    rows: int
    likely_wrong: int
    """An estimate for all the rows, however many are listed."""
    suspects: pl.DataFrame
    """text, was, suggested, confidence, file and line; the most doubtful first."""


def audit(workspace: Workspace, params: Params) -> Audit:
    labelled = Labelled.of(workspace, params)
    rows = labelled.reviews.filter(side="train")
    classes = order_labels(rows["label"])
    if len(classes) < 2:
        raise SentiflowError("an audit needs reviews of at least two classes")
    examples = examples_of(rows, classes, params, workspace.cache)

    judge, chances = with_stand_in(
        workspace,
        params,
        lambda settings: held_out_chances(examples, settings, params.training.seed),
    )
    ranked = most_doubtful(examples.labels, chances)
    suspects = rows[ranked].select(
        "text",
        "text_key",
        was="label",
        suggested=pl.Series(classes).gather(chances[ranked].argmax(axis=1)),
        confidence=pl.Series(chances[ranked].max(axis=1)).round(3),
        file="file",
        line="line",
    )
    suspects = suspects.filter(
        pl.col("text_key").is_first_distinct(),
        ~pl.col("text_key").is_in(labelled.checked.implode()),
        pl.col("text").str.len_chars() <= MOST_CELL_CHARACTERS,
    ).drop("text_key")
    likely_wrong = int(num_label_issues(examples.labels, chances))
    return Audit(judge, classes, rows.height, likely_wrong, suspects)


def held_out_chances(examples: Examples, settings: CandidateSettings, seed: int) -> Floats:
    """Each class's probability for each row, from a model that has seen no repeat of it."""
    scores = held_out_scores(settings, Lesson(examples, examples.take(np.arange(0)), seed))
    return softmax(fit_log_odds(scores, examples.labels, examples.classes)(scores))


def most_doubtful(labels: Ints, chances: Floats) -> Ints:
    """The rows for which another class is more likely than their own, worst first."""
    quality = get_label_quality_scores(labels, chances, method="normalized_margin")
    order = np.argsort(quality, kind="stable")
    return np.asarray(order[chances.argmax(axis=1)[order] != labels[order]])
