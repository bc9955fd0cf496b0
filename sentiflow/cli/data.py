"""Commands for the labelled data."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sentiflow.cli import options
from sentiflow.cli.terminal import chatter_to, print_json, progress, show
from sentiflow.cli.views import describe_receipt, print_batches
from sentiflow.workspace import Workspace

if TYPE_CHECKING:
    from sentiflow.corpus.intake import Receipt
    from sentiflow.tasks.intake import Intake

log = logging.getLogger(__name__)

QUARANTINED = 3


@click.command()
@click.argument("data", nargs=-1, required=True, type=options.FILE)
@options.together(options.intake, options.workspace, options.as_json)
def add(workspace: Workspace, accept: bool, as_json: bool, **what: Any) -> int:
    """Check labelled files, and accept or quarantine them, without training."""
    from sentiflow.tasks.setup import writing_to

    with progress():
        intake = start_intake(workspace, {}, **what)
        with writing_to(workspace), chatter_to(workspace.logs / "add.log"):
            receipts = intake.complete(override=accept, announce=announce)
    if as_json:
        print_json(summarize(receipts))
    return 0 if all(receipt.accepted for receipt in receipts) else QUARANTINED


@click.command()
@click.option("--exclude", multiple=True, metavar="BATCH", help="Stop using a batch, but keep it.")
@click.option("--include", multiple=True, metavar="BATCH", help="Use an excluded batch again.")
@options.together(options.workspace, options.as_json)
def batches(workspace: Workspace, exclude: list[str], include: list[str], as_json: bool) -> None:
    """List the accepted batches, or exclude one."""
    from sentiflow.corpus.batches import find_batch, list_batches
    from sentiflow.params import load_params, update_params

    accepted = list_batches(workspace.batches)
    excluded = set(load_params(workspace.params).data.excluded)
    excluded |= {find_batch(accepted, name).name for name in exclude}
    excluded -= {find_batch(accepted, name).name for name in include}
    if exclude or include:
        update_params(workspace.params, {"data.excluded": sorted(excluded)})
    listing = [
        {
            **batch.manifest["receipt"],
            "accepted_at": batch.manifest["accepted_at"],
            "excluded": batch.name in excluded,
        }
        for batch in accepted
    ]
    show({"batches": listing}, print_batches, as_json)


def start_intake(
    workspace: Workspace,
    changes: dict[str, Any],
    *,
    data: list[Path],
    validation: Path | None,
    test: Path | None,
    group: str | None,
    stars: str | None,
    **reading: Any,
) -> "Intake":
    from sentiflow.corpus.delivery import Delivery, deliveries_of
    from sentiflow.tasks.intake import Intake

    chosen = {"split.group": group, "data.stars.meaning": stars}
    changes = changes | {key: value or None for key, value in chosen.items() if value is not None}
    return Intake(
        workspace, deliveries_of(data, validation, test, Delivery([], **reading)), changes
    )


def announce(receipt: "Receipt") -> None:
    log.info("%s", describe_receipt(receipt))


def summarize(receipts: list["Receipt"]) -> dict[str, Any]:
    return {
        "accepted": all(receipt.accepted for receipt in receipts),
        "rows": {key: sum(receipt.rows[key] for receipt in receipts) for key in receipts[0].rows},
        "labels": list(dict.fromkeys(label for receipt in receipts for label in receipt.labels)),
        "reasons": [reason for receipt in receipts for reason in receipt.reasons],
        "files": [asdict(receipt) for receipt in receipts],
    }


COMMANDS = [add, batches]
