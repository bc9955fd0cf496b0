"""Take deliveries into a workspace as DVC-tracked batches."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import polars as pl

from sentiflow.corpus.batches import in_use, list_batches
from sentiflow.corpus.corpus import with_classes
from sentiflow.corpus.delivery import Delivery
from sentiflow.corpus.intake import Receipt, receipt_if_repeated, take_in
from sentiflow.corpus.reviews import check_field
from sentiflow.errors import SentiflowError
from sentiflow.params import Params, load_params, update_params
from sentiflow.progress import busy_with
from sentiflow.tasks.graph import open_graph
from sentiflow.workspace import Workspace


class Intake:
    """Reads first and writes later, so that an unreadable file leaves the workspace as it was."""

    def __init__(
        self, workspace: Workspace, deliveries: Sequence[Delivery], changes: Mapping[str, Any]
    ) -> None:
        self._workspace = workspace
        self._deliveries = deliveries
        self._changes = changes
        params = load_params(workspace.params, changes)
        self._read = {}
        for delivery in deliveries:
            busy_with(f"reading {delivery.name}")
            _refuse_rebuilt_paths(workspace, delivery)
            if not receipt_if_repeated(workspace, params, delivery):
                self._read[delivery.digest] = delivery.read(params.columns)
        self._check_changes(params)

    @property
    def has_new_files(self) -> bool:
        return bool(self._read)

    def complete(self, *, override: bool, announce: Callable[[Receipt], None]) -> list[Receipt]:
        """Call with the workspace locked. Settings change only if something was accepted."""
        self._secure_batches()
        if not self._deliveries:
            update_params(self._workspace.params, self._changes)
        receipts = []
        for delivery in self._deliveries:
            busy_with(f"checking {delivery.name}")
            params = load_params(self._workspace.params, self._changes)
            receipt, columns = receipt_if_repeated(self._workspace, params, delivery), {}
            if not receipt:
                reviews = self._read.pop(delivery.digest, None) or delivery.read(params.columns)
                receipt = take_in(self._workspace, params, delivery, reviews, override=override)
                self._secure_batches()
                # A sheet of corrections with other headings must not displace the usual ones.
                columns = {
                    f"columns.{role}": name
                    for role, name in receipt.columns.items()
                    if delivery.options[role] or not getattr(params.columns, role)
                }
            if receipt.accepted:
                update_params(self._workspace.params, {**self._changes, **columns})
            announce(receipt)
            receipts.append(receipt)
        return receipts

    def _check_changes(self, params: Params) -> None:
        """A setting that the data cannot meet must not be remembered, or it blocks every run."""
        used = in_use(list_batches(self._workspace.batches), params.data.excluded)
        new = [reviews.rows for reviews in self._read.values()]
        if "split.group" in self._changes:
            columns = [rows.columns for rows in new] or [batch.columns() for batch in used]
            check_field([*chain.from_iterable(columns)], params.split.group, "the data")
        labels = [label for rows in new for label in rows["label"].unique()]
        if "data.stars.meaning" in self._changes:
            labels += [label for batch in used for label in batch.manifest["receipt"]["labels"]]
        with_classes(pl.DataFrame({"label": labels}, {"label": pl.String}), params.data.stars)

    def _secure_batches(self) -> None:
        with open_graph(self._workspace):
            pass  # opening it puts new batches under DVC, and restores damaged ones


def _refuse_rebuilt_paths(workspace: Workspace, delivery: Delivery) -> None:
    for path, _ in delivery.files:
        if any(path.resolve().is_relative_to(output) for output in workspace.rebuilt):
            raise SentiflowError(
                f"a run would overwrite {path}; move it, or name another folder with --workspace"
            )
