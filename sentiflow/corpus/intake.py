"""Decide on a delivery: accept it as a batch, quarantine it, or know it from before."""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import polars as pl

from sentiflow.corpus import quarantine
from sentiflow.corpus.batches import SET_ASIDE, Batch, list_batches, next_name
from sentiflow.corpus.corpus import Corpus, with_classes, with_keys
from sentiflow.corpus.delivery import Delivery
from sentiflow.corpus.findings import Finding
from sentiflow.corpus.labels import normalise_labels, order_labels
from sentiflow.corpus.reviews import Reviews, check_field
from sentiflow.corpus.screening import screen_batch
from sentiflow.corpus.sent_sheets import marked_if_sent
from sentiflow.corpus.sheet_returns import as_sent
from sentiflow.corpus.sheets import TASK
from sentiflow.errors import SentiflowError
from sentiflow.params import Params
from sentiflow.workspace import Workspace


@dataclass(frozen=True)
class Receipt:
    source: str
    digest: str
    columns: dict[str, str]
    labels: list[str]
    rows: dict[str, int]
    """How many were `read`, `kept` and `set_aside`, and how many earlier ones were `corrected`."""
    set_aside: dict[str, int] = field(default_factory=dict)
    from_sheets: int = 0
    """How many rows `audit` or `label-next` had chosen."""
    accepted: bool = True
    reasons: list[str] = field(default_factory=list)
    """The checks that failed. On an accepted batch, the user overrode them."""
    examples: list[dict[str, Any]] = field(default_factory=list)
    batch: str | None = None
    """The batch that this delivery became."""
    details: str | None = None
    """A file that lists the rows set aside or the rows behind a quarantine."""


def receipt_if_repeated(workspace: Workspace, params: Params, delivery: Delivery) -> Receipt | None:
    """Recognise a file that was accepted before, without parsing it."""
    for batch in list_batches(workspace.batches):
        if not batch.is_intact():  # it is restored later, under the lock
            continue
        earlier = Receipt(**batch.manifest["receipt"])
        if earlier.digest == delivery.digest and delivery.reads_like(
            batch.manifest["options"], earlier.columns
        ):
            read = earlier.rows["read"]
            rows = {"read": read, "kept": 0, "set_aside": read, "corrected": 0}
            reason = f"the same file as batch {batch.name}"
            if batch.name in params.data.excluded:
                reason += ", which is excluded (see `sentiflow batches --include`)"
            return Receipt(
                delivery.name, earlier.digest, earlier.columns, earlier.labels, rows, {reason: read}
            )
    return None


def take_in(
    workspace: Workspace, params: Params, delivery: Delivery, reviews: Reviews, *, override: bool
) -> Receipt:
    batches = list_batches(workspace.batches)
    corpus = Corpus.of(batches, params.split, params.data.excluded)
    known = [label for batch in batches for label in batch.manifest["receipt"]["labels"]]
    reviews = replace(reviews, rows=marked_if_sent(workspace, with_keys(reviews.rows), corpus))
    if TASK in reviews.rows.columns:
        reviews = as_sent(reviews, delivery.name, corpus.filed, params.data.stars)
    rows = reviews.rows.with_columns(normalise_labels(reviews.rows["label"], known))
    # Known texts keep their side, so a sheet of corrections needs no group column.
    if not rows["repeat_key"].is_in(corpus.filed["repeat_key"].implode()).all():
        check_field(rows.columns, params.split.group, delivery.name)
    stars = params.data.stars
    findings = screen_batch(
        with_classes(rows, stars),
        reviews.set_aside.filter(reason="blank text"),
        with_classes(corpus.reviews, stars),
    )
    failed = [finding for finding in findings if not finding.passed]
    receipt = Receipt(
        source=delivery.name,
        digest=delivery.digest,
        columns={"text": reviews.text_column, "label": reviews.label_column},
        labels=order_labels(rows["label"].unique()),
        rows={"read": reviews.read, "kept": 0, "set_aside": reviews.read, "corrected": 0},
        from_sheets=rows[TASK].count() if TASK in rows.columns else 0,
        reasons=[finding.message for finding in failed],
    )
    if failed and not override:
        return _quarantine(workspace, receipt, failed, reviews)
    if rows.is_empty():
        reasons = "; ".join(reviews.set_aside["reason"].unique(maintain_order=True))
        raise SentiflowError(
            f"{delivery.name} has no usable row with a text and a label ({reasons})"
        )

    name = next_name(batches, delivery.digest)
    addition = corpus.merge(corpus.place(name, rows))
    set_aside = pl.concat([reviews.set_aside, addition.passed_over[reviews.set_aside.columns]])
    counts = {"kept": addition.kept, "set_aside": set_aside.height, "corrected": addition.corrected}
    receipt = replace(
        receipt, rows=receipt.rows | counts, set_aside=dict(Counter(set_aside["reason"]))
    )
    # Stored even if it adds nothing: it vouches for its rows should another batch be excluded.
    folder = workspace.batches / name
    details = str((folder / SET_ASIDE).relative_to(workspace.root)) if set_aside.height else None
    receipt = replace(receipt, batch=name, details=details)
    Batch.write(
        folder,
        workspace.local / "incoming",
        rows=rows,
        sides=pl.concat(corpus.unstored_sides),
        set_aside=set_aside.sort("file", "line"),
        manifest={
            "accepted_at": _now(),
            "split": params.split.model_dump(),
            "options": delivery.options,
            "receipt": asdict(receipt),
        },
    )
    quarantine.release(workspace, delivery.digest, _every_row(reviews))
    return receipt


def _quarantine(
    workspace: Workspace, receipt: Receipt, failed: list[Finding], reviews: Reviews
) -> Receipt:
    folder = quarantine.quarantine_folder(workspace, receipt.digest)
    examples = [{"check": each.check, **row} for each in failed for row in each.examples]
    details = str(folder.relative_to(workspace.root))
    receipt = replace(receipt, accepted=False, examples=examples, details=details)
    report = {"quarantined_at": _now(), **asdict(receipt)}
    quarantine.hold(workspace, receipt.digest, report, _every_row(reviews))
    return receipt


def _every_row(reviews: Reviews) -> pl.DataFrame:
    return pl.concat([reviews.rows, reviews.set_aside], how="diagonal")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
