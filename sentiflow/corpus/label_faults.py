"""Signs that a batch's labels are wrong: unknown, swapped, shuffled or rewritten wholesale."""

from math import log

import numpy as np
import polars as pl

from sentiflow.corpus.findings import quoted
from sentiflow.corpus.measurement import Measurement, sample, surely_at_least
from sentiflow.corpus.second_opinion import Opinion, second_opinion

_SAMPLE = 2_000
# In a new domain the earlier rows are a worse guide, but still about this good.
_TRUST = 0.5
_FEW_CORRECTIONS = 30


def measure(
    batch: pl.DataFrame, earlier: pl.DataFrame, learnable: pl.DataFrame
) -> list[Measurement]:
    classes = earlier["label"].unique().sort().to_list()
    if len(classes) < 2:  # one class at a time: the second cannot be a mistake yet
        return []
    unknown = _unknown_labels(batch, classes)
    if learnable.is_empty():
        return [unknown]
    latest = earlier.select("text_key", was="label").unique("text_key", keep="last")
    batch = batch.filter(pl.col("label").is_in(classes)).join(
        latest, on="text_key", how="left", maintain_order="left"
    )
    fresh = batch.filter(pl.col("was").is_null())
    fresh = pl.concat(
        [
            fresh.clear(),
            *(sample(part, _SAMPLE // len(classes)) for part in fresh.partition_by("label")),
        ]
    )
    repeated = batch.drop_nulls("was").unique("text_key", keep="last", maintain_order=True)
    changed = sample(repeated.filter(pl.col("label") != pl.col("was")), _SAMPLE)
    opinion = second_opinion(pl.concat([fresh, changed]), learnable, classes)
    on_fresh = opinion.among(np.arange(len(fresh)))
    on_changed = opinion.among(np.arange(len(changed)) + len(fresh))
    measurements = [unknown]
    if fresh["label"].n_unique() > 1:
        measurements += [_swapped(fresh, on_fresh, classes), _shuffled(fresh, on_fresh)]
    if len(changed):
        measurements.append(_rewritten(repeated, changed, on_changed, classes))
    return measurements


def _unknown_labels(batch: pl.DataFrame, classes: list[str]) -> Measurement:
    strays = batch.filter(~pl.col("label").is_in(classes))
    names = f": {quoted(strays['label'].unique().sort().to_list())}" if len(strays) else ""
    return Measurement(
        "unknown_labels",
        value=len(strays),
        limit=0,
        figures=f"{len(strays):,} of {len(batch):,} rows have a label not seen before{names}.",
        advice=f"The labels so far are {quoted(classes)}: use those, or --accept a new class.",
        suspects=strays,
    )


def _swapped(rows: pl.DataFrame, opinion: Opinion, classes: list[str]) -> Measurement:
    from scipy.optimize import linear_sum_assignment

    present = np.unique(opinion.labels)
    totals = np.array(
        [opinion.scores[opinion.labels == label][:, present].sum(axis=0) for label in present]
    )
    totals -= np.outer(
        np.bincount(opinion.labels)[present], opinion.scores[:, present].mean(axis=0)
    )
    meant = np.arange(len(classes))
    meant[present] = present[linear_sum_assignment(totals, maximize=True)[1]]
    renamed = Opinion(opinion.scores[:, meant], opinion.labels)
    moves = [f"{classes[a]!r} like {classes[b]!r}" for a, b in enumerate(meant) if a != b]
    return Measurement(
        "swapped_labels",
        value=renamed.likelihood(_TRUST) - opinion.likelihood(_TRUST),
        limit=log(100),
        figures=f"New texts read {', '.join(moves)}." if moves else "No classes look swapped.",
        advice="The labels look flipped: check what each one means in this file.",
        suspects=_most_doubtful(rows, opinion),
    )


def _shuffled(rows: pl.DataFrame, opinion: Opinion) -> Measurement:
    return Measurement(
        "shuffled_labels",
        value=opinion.likelihood(0) - opinion.likelihood(_TRUST),
        limit=log(20),
        figures="The labels were compared with what the earlier rows suggest.",
        advice="The labels look shuffled: check that the columns were not sorted separately.",
        suspects=_most_doubtful(rows, opinion),
    )


def _rewritten(
    repeated: pl.DataFrame, changed: pl.DataFrame, opinion: Opinion, classes: list[str]
) -> Measurement:
    count = len(repeated.filter(pl.col("label") != pl.col("was")))
    rows, was = np.arange(len(changed)), changed["was"].cast(pl.Enum(classes)).to_physical()
    backed = int((opinion.scores[rows, opinion.labels] > opinion.scores[rows, was]).sum())
    by_chance = (
        1
        - sum(len(repeated.filter(label=name)) * len(repeated.filter(was=name)) for name in classes)
        / len(repeated) ** 2
    )
    excused = count <= _FEW_CORRECTIONS or surely_at_least(backed, len(changed)) > 0.5
    return Measurement(
        "rewritten_labels",
        value=0.0 if excused else count / len(repeated) / by_chance,
        limit=0.5,
        figures=f"{count:,} of {len(repeated):,} texts seen before have another label now, "
        f"and the wording supports {backed / len(changed):.0%} of those changes.",
        advice="The labels look flipped or shuffled. If they are corrections, use --accept.",
        suspects=_most_doubtful(changed, opinion),
    )


def _most_doubtful(rows: pl.DataFrame, opinion: Opinion) -> pl.DataFrame:
    own = opinion.scores[np.arange(len(rows)), opinion.labels]
    return rows[np.argsort(own - opinion.scores.max(axis=1), kind="stable")]
