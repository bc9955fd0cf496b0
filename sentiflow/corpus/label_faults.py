"""Signs that a batch's labels are wrong: unknown, flipped, shuffled or rewritten wholesale."""

from dataclasses import replace
from math import log

import numpy as np
import polars as pl

from sentiflow.corpus.findings import quoted
from sentiflow.corpus.labels import class_indices
from sentiflow.corpus.measurement import Measurement, surely_at_least
from sentiflow.corpus.sampling import sample, sample_by_class
from sentiflow.corpus.second_opinion import Opinion, second_opinion

_SAMPLE = 2_000
# The batch may be from a new domain, where the earlier rows are only about half as good a guide.
_TRUST = 0.5
_FEW_CORRECTIONS = 30
# The second opinion learned from the old labels, so it cannot vouch for replacing many of them.
_CORRECTABLE_SHARE = 0.25
_CHANGED = pl.col("label") != pl.col("was")


def measure(
    batch: pl.DataFrame, earlier: pl.DataFrame, learnable: pl.DataFrame
) -> list[Measurement]:
    classes = earlier["label"].unique().sort().to_list()
    if len(classes) < 2:  # a file per class: the second label is no mistake
        return []
    latest = earlier.select("text_key", was="label").unique("text_key", keep="last")
    known = batch.filter(pl.col("label").is_in(classes))
    known = known.join(latest, on="text_key", how="left", maintain_order="left")
    fresh = sample_by_class(known.filter(pl.col("was").is_null()), _SAMPLE)
    repeated = known.drop_nulls("was").unique("text_key", keep="last", maintain_order=True)
    changed = sample(repeated.filter(_CHANGED), _SAMPLE)
    opinion = second_opinion(pl.concat([fresh, changed]), learnable, classes)

    measurements = [unknown_labels(batch, classes)]
    if fresh["label"].n_unique() > 1:
        on_fresh = opinion.take(slice(len(fresh)))
        measurements += [_flipped(fresh, on_fresh, classes), _shuffled(fresh, on_fresh, classes)]
    if not changed.is_empty():
        on_changed = opinion.take(slice(len(fresh), None))
        measurements.append(_rewritten(repeated, changed, on_changed, classes, len(latest)))
    return measurements


def unknown_labels(batch: pl.DataFrame, classes: list[str]) -> Measurement:
    strays = batch.filter(~pl.col("label").is_in(classes))
    names = f": {quoted(strays['label'].unique().sort().to_list())}" if len(strays) else ""
    return Measurement(
        "unknown_labels",
        value=len(strays),
        limit=0,
        figures=f"{len(strays):,} of {len(batch):,} rows have a label not seen before{names}.",
        advice=f"The labels so far are {quoted(classes)}: use those, map yours to them with "
        "--rename OLD=NEW, or --accept a new class.",
        suspects=strays,
    )


def _flipped(rows: pl.DataFrame, opinion: Opinion, classes: list[str]) -> Measurement:
    renaming = opinion.best_renaming()
    renamed = replace(opinion, labels=renaming[opinion.labels])
    moves = [f"{classes[a]!r} means {classes[b]!r}" for a, b in enumerate(renaming) if a != b]
    other_reading = f", and {renamed.agreement():.0%} if {', '.join(moves)}" if moves else ""
    return Measurement(
        "flipped_labels",
        # Twice: neighbours such as 4 and 5 stars can change places with little effect.
        value=renamed.evidence(_TRUST) - 2 * max(opinion.evidence(_TRUST), 0),
        limit=log(100),
        figures=f"{opinion.agreement():.0%} of the new texts read like their label{other_reading}.",
        advice="The labels look flipped: check what each one means in this file.",
        suspects=_most_doubtful(rows, opinion),
    )


def _shuffled(rows: pl.DataFrame, opinion: Opinion, classes: list[str]) -> Measurement:
    evidence = opinion.evidence(_TRUST)
    if evidence < 0:  # in a far-off domain, sound labels can still be learned from the batch itself
        evidence += max(second_opinion(rows, rows, classes).evidence(1), 0)
    return Measurement(
        "shuffled_labels",
        value=-evidence,
        limit=log(10),
        figures=f"{opinion.agreement():.0%} of the new texts read like their label, "
        f"where chance gives {1 / rows['label'].n_unique():.0%}.",
        advice="The labels do not fit the texts: check that they were not shuffled or flipped.",
        suspects=_most_doubtful(rows, opinion),
    )


def _rewritten(
    repeated: pl.DataFrame,
    changed: pl.DataFrame,
    opinion: Opinion,
    classes: list[str],
    history: int,
) -> Measurement:
    """Corrections are few, or a small part of the `history` that the wording bears out."""
    count = len(repeated.filter(_CHANGED))
    before = opinion.scores_for(class_indices(changed["was"], classes))
    supported = int(np.sum(opinion.scores_for(opinion.labels) > before))
    borne_out = surely_at_least(supported, len(changed)) > 0.5
    excused = count <= _FEW_CORRECTIONS or (borne_out and count <= _CORRECTABLE_SHARE * history)
    pairs = sum(len(repeated.filter(label=c)) * len(repeated.filter(was=c)) for c in classes)
    count_if_shuffled = len(repeated) - pairs / len(repeated)
    return Measurement(
        "rewritten_labels",
        value=0.0 if excused else count / count_if_shuffled,
        limit=0.5,
        figures=f"{count:,} of {len(repeated):,} texts seen before have another label now, "
        f"and their wording supports {supported / len(changed):.0%} of the changes.",
        advice="The labels look flipped or shuffled. If they are corrections, use --accept.",
        suspects=_most_doubtful(changed, opinion),
    )


def _most_doubtful(rows: pl.DataFrame, opinion: Opinion) -> pl.DataFrame:
    support = opinion.scores_for(opinion.labels) - opinion.scores.max(axis=1)
    return rows[np.argsort(support, kind="stable")]
