"""Merge the accepted batches into one file of reviews, or read the sample if there are none."""

import logging

import polars as pl

from sentiflow.corpus.batches import SET_ASIDE, in_use, list_batches
from sentiflow.corpus.corpus import Corpus, with_classes, with_keys
from sentiflow.corpus.reviews import check_field
from sentiflow.corpus.sample import sample_rows
from sentiflow.errors import SentiflowError
from sentiflow.files import digest, digest_of_values, write_json
from sentiflow.params import Params
from sentiflow.parquet import write_rows
from sentiflow.spreadsheet import write_sheet
from sentiflow.workspace import SIDES, Workspace

log = logging.getLogger(__name__)


def run(workspace: Workspace, params: Params) -> None:
    batches = list_batches(workspace.batches)
    if unknown := set(params.data.excluded) - {batch.name for batch in batches}:
        raise SentiflowError(f"data.excluded names no batch: {', '.join(sorted(unknown))}")
    used = in_use(batches, params.data.excluded)
    corpus = Corpus.of(batches, params.split, params.data.excluded)
    read = sum(batch.manifest["receipt"]["rows"]["read"] for batch in used)
    if not batches:
        read = corpus.merge(corpus.place("sample", with_keys(sample_rows()))).kept
    elif not used:
        raise SentiflowError(
            "every batch is excluded; add one, or see `sentiflow batches --include`"
        )

    reviews = with_classes(corpus.reviews, params.data.stars)
    check_field(reviews.columns, params.split.group, "the data")
    write_rows(reviews, workspace.reviews)
    _list_dropped(workspace, corpus)
    sides: dict[str, int] = {side: int((reviews["side"] == side).sum()) for side in SIDES}
    stars = params.data.stars.model_dump(
        include=None if params.data.stars.meaning == "sentiment" else {"meaning"}
    )
    summary = {
        "sample": not batches,
        "batches": [batch.name for batch in used],
        "excluded": params.data.excluded,
        "rows": {"read": read, "kept": reviews.height, **sides},
        "data_hash": digest(workspace.reviews),
        # Models can be compared only if they share this: the same deal, the same kind of labels.
        "baseline": digest_of_values(params.split.model_dump(), stars),
    }
    write_json(workspace.corpus_summary, summary)


def _list_dropped(workspace: Workspace, corpus: Corpus) -> None:
    columns = ["batch", "file", "line", "reason", "text", "label"]
    if dropped := [rows[columns] for rows in corpus.dropped_anew if rows.height]:
        rows, path = pl.concat(dropped), workspace.reviews.with_name(SET_ASIDE)
        write_sheet(rows, path)
        log.info("  The new split sets aside %d rows; see %s", rows.height, path)
