"""Merge the accepted batches into one file of reviews, or read the sample if there are none."""

from sentiflow.corpus.batches import list_batches
from sentiflow.corpus.corpus import Corpus, with_classes, with_keys
from sentiflow.corpus.sample import sample_rows
from sentiflow.corpus.splits import group_field
from sentiflow.errors import SentiflowError
from sentiflow.files import digest, digest_of_values, write_json
from sentiflow.params import Params
from sentiflow.workspace import SIDES, Workspace


def run(workspace: Workspace, params: Params) -> None:
    batches = list_batches(workspace.batches)
    if unknown := set(params.data.excluded) - {batch.name for batch in batches}:
        raise SentiflowError(f"data.excluded names no batch: {', '.join(sorted(unknown))}")
    used = [batch for batch in batches if batch.name not in params.data.excluded]
    corpus = Corpus.of(batches, params.split, params.data.excluded)
    read = sum(batch.manifest["receipt"]["rows"]["read"] for batch in used)
    if not batches:
        read = corpus.merge(corpus.place("sample", with_keys(sample_rows()))).kept
    elif not used:
        raise SentiflowError(
            "every batch is excluded; add one, or see `sentiflow batches --include`"
        )

    reviews = with_classes(corpus.reviews, params.data.stars)
    if (group := params.split.group) and not group_field(reviews, group):
        raise SentiflowError(f"split.group is {group!r}, but no batch has such a column")
    workspace.reviews.parent.mkdir(parents=True, exist_ok=True)
    reviews.write_parquet(workspace.reviews, compression_level=1, row_group_size=20_000)
    sides: dict[str, int] = {side: int((reviews["side"] == side).sum()) for side in SIDES}
    summary = {
        "sample": not batches,
        "batches": [batch.name for batch in used],
        "excluded": params.data.excluded,
        "rows": {"read": read, "kept": reviews.height, **sides},
        "data_hash": digest(workspace.reviews),
        # Models can be compared only if they share this: the same deal, the same kind of labels.
        "baseline": digest_of_values(params.split.model_dump(), params.data.stars.model_dump()),
    }
    write_json(workspace.corpus_summary, summary)
