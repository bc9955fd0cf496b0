"""Take deliveries into a workspace as DVC-tracked batches."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sentiflow.corpus.delivery import Delivery
from sentiflow.corpus.intake import Receipt, read_delivery, receipt_if_repeated, take_in
from sentiflow.params import load_params, update_params
from sentiflow.tasks.graph import open_graph
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)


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
            log.debug("", extra={"activity": f"reading {delivery.name}"})
            if not receipt_if_repeated(workspace, delivery):
                self._read[delivery.digest] = read_delivery(params, delivery)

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
            log.debug("", extra={"activity": f"checking {delivery.name}"})
            receipt = receipt_if_repeated(self._workspace, delivery)
            columns = {}
            if not receipt:
                params = load_params(self._workspace.params, self._changes)
                reviews = self._read.pop(delivery.digest, None) or read_delivery(params, delivery)
                receipt = take_in(self._workspace, params, delivery, reviews, override=override)
                columns = {f"columns.{role}": name for role, name in receipt.columns.items()}
                self._secure_batches()
            if receipt.accepted:
                update_params(self._workspace.params, {**self._changes, **columns})
            announce(receipt)
            receipts.append(receipt)
        return receipts

    def _secure_batches(self) -> None:
        with open_graph(self._workspace):
            pass  # opening it puts new batches under DVC, and restores damaged ones
