"""Take in what is new in the inbox. One bad file never holds up the others."""

from sentiflow.corpus.delivery import Delivery
from sentiflow.corpus.inbox import look_into
from sentiflow.corpus.quarantine import is_held
from sentiflow.errors import SentiflowError
from sentiflow.files import printable
from sentiflow.params import load_params
from sentiflow.tasks.intake import Intake
from sentiflow.workspace import Workspace


def empty_inbox(workspace: Workspace) -> dict[str, str]:
    """What became of each file that was not known yet. Files stay where they are."""
    settings = load_params(workspace.params).inbox
    inbox = workspace.root / settings.folder
    inbox.mkdir(parents=True, exist_ok=True)
    ready, unfinished = look_into(inbox, settings.settle_seconds)
    outcomes = {}
    for path in ready:
        try:
            if outcome := _take(workspace, Delivery([(path, None)])):
                outcomes[printable(path.name)] = outcome
        except SentiflowError as error:
            outcomes[printable(path.name)] = f"unreadable: {error}"
    return outcomes | {
        printable(path.name): "waiting: it may still be being written" for path in unfinished
    }


def _take(workspace: Workspace, delivery: Delivery) -> str | None:
    if is_held(workspace, delivery.digest):
        return None
    intake = Intake(workspace, [delivery], {})
    if not intake.has_new_files:
        return None
    (receipt,) = intake.complete(override=False, announce=lambda receipt: None)
    if not receipt.accepted:
        return f"quarantined: {' '.join(receipt.reasons)}"
    return f"accepted: {receipt.rows['kept']:,} new rows of {receipt.rows['read']:,}"
