"""Commands that keep a workspace running, and move its champion."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sentiflow.cli import options, status_views
from sentiflow.cli.terminal import chatter_to, progress, show
from sentiflow.workspace import Workspace

if TYPE_CHECKING:
    from sentiflow.registry.versions import Registry

_NOT_REPRODUCED = 1

reporting = options.together(options.workspace, options.as_json)
reason = click.option("--reason", default="By hand.", help="Why; it goes on the record.")


@click.command()
@click.option("--cron", required=True, metavar="EXPR", help="When to run, such as '0 3 * * *'.")
@click.option("--port", default=4200, type=options.PORT, help="For Prefect's UI. Default: 4200.")
@click.option("--webhook", metavar="URL", help="Post each decision here; or SENTIFLOW_WEBHOOK.")
@options.workspace
def schedule(workspace: Workspace, cron: str, port: int, webhook: str | None) -> None:
    """Retrain on a schedule, from files dropped into the inbox."""
    from contextlib import suppress

    from sentiflow.flows.schedule import keep_schedule

    with suppress(KeyboardInterrupt), progress(), chatter_to(workspace.logs / "schedule.log"):
        keep_schedule(workspace, cron, port, webhook)


@click.command()
@reporting
def status(workspace: Workspace, as_json: bool) -> None:
    """What is serving, what ran last, and what needs attention."""
    from sentiflow.tasks.status import status

    show(status(workspace), status_views.print_status, as_json)


@click.command()
@reporting
def history(workspace: Workspace, as_json: bool) -> None:
    """Every change of champion, with its reason."""
    from sentiflow.registry.history import read_history

    moves = [asdict(move) for move in read_history(registry_of(workspace)).moves]
    show({"moves": moves}, status_views.print_history, as_json)


@click.command()
@click.argument("old", metavar="A")
@click.argument("new", metavar="B")
@reporting
def diff(old: str, new: str, workspace: Workspace, as_json: bool) -> None:
    """Compare two versions, given by number or alias."""
    from sentiflow.registry.comparison import compare_versions

    with progress():
        registry = registry_of(workspace)
        comparison = compare_versions(registry, registry.find(old), registry.find(new))
    show(comparison, status_views.print_comparison, as_json)


@click.command()
@click.argument("version")
@options.together(reason, reporting)
def promote(version: str, reason: str, workspace: Workspace, as_json: bool) -> None:
    """Make a version champion, whatever the gate said."""
    from sentiflow.registry.promotion import promote

    registry = registry_of(workspace)
    show(
        asdict(promote(registry, registry.find(version), reason)), status_views.print_move, as_json
    )


@click.command()
@options.together(reason, reporting)
def rollback(reason: str, workspace: Workspace, as_json: bool) -> None:
    """Go back to the previous champion."""
    from sentiflow.registry.promotion import rollback

    show(asdict(rollback(registry_of(workspace), reason)), status_views.print_move, as_json)


@click.command()
@click.argument("version")
@reporting
def reproduce(version: str, workspace: Workspace, as_json: bool) -> int:
    """Rebuild a version from its data and settings, and check it."""
    from sentiflow.tasks.reproduce import reproduce

    registry = registry_of(workspace)
    with progress(), chatter_to(workspace.logs / "reproduce.log"):
        result = reproduce(registry, registry.find(version))
    show(result, status_views.print_reproduction, as_json)
    return 0 if result["reproduced"] else _NOT_REPRODUCED


@click.command()
@click.argument("data", type=options.FILE)
@options.together(options.text_column, options.model, reporting)
def drift(data: Path, text: str | None, model: str, workspace: Workspace, as_json: bool) -> None:
    """Compare unlabelled traffic with the training data."""
    from sentiflow.params import load_params
    from sentiflow.scoring.loading import load_predictor
    from sentiflow.scoring.traffic import drift_report

    with progress():
        remembered = load_params(workspace.params).columns.text
        report = drift_report(workspace, load_predictor(workspace, model), data, text, remembered)
    show(report, status_views.print_drift, as_json)


def registry_of(workspace: Workspace) -> "Registry":
    from sentiflow.params import load_params
    from sentiflow.registry.versions import open_registry

    return open_registry(workspace, load_params(workspace.params).registry.name)


COMMANDS = [schedule, status, history, diff, promote, rollback, reproduce, drift]
