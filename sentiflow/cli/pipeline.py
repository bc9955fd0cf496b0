"""Commands that run the pipeline and look at its runs."""

import logging
import os
from dataclasses import asdict
from typing import Any

import click

from sentiflow.cli import options
from sentiflow.cli.data import QUARANTINED, announce, start_intake, summarize
from sentiflow.cli.operating import registry_of
from sentiflow.cli.terminal import chatter_to, print_json, progress
from sentiflow.cli.views import print_run
from sentiflow.servers import SCHEDULER
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)


@click.command()
@click.argument("data", nargs=-1, type=options.FILE)
@click.option("--models", metavar="A,B", help="The candidates that compete; remembered.")
@options.scheduler("Encode texts", envvar=SCHEDULER)
@options.together(options.intake, options.workspace, options.as_json)
def run(
    workspace: Workspace,
    models: str | None,
    scheduler: str | None,
    accept: bool,
    as_json: bool,
    **what: Any,
) -> int:
    """Take in labelled files, train, compare, and promote the winner if it has earned that.

    With no DATA and no accepted batch, it trains on a sample of IMDb reviews.
    """
    from sentiflow.activity import recording_run
    from sentiflow.flows.update import Updater
    from sentiflow.tasks.setup import writing_to

    if scheduler:
        os.environ[SCHEDULER] = scheduler
    changes = {} if models is None else {"models": models.lower().replace(",", " ").split()}
    with progress():
        intake = start_intake(workspace, changes, **what)
        with (
            writing_to(workspace),
            chatter_to(workspace.logs / "run.log"),
            recording_run(workspace) as record,
            Updater(workspace, expect_work=intake.has_new_files) as updater,
        ):
            receipts = intake.complete(override=accept, announce=announce)
            summary = updater.update(record) if all(each.accepted for each in receipts) else None
            if not summary:
                record |= {"decision": "skipped", "reason": "A batch was quarantined."}
    if as_json:
        files = {"files": [asdict(receipt) for receipt in receipts]}
        print_json(summary | files if summary else summarize(receipts))
    elif summary:
        print_run(summary)
    return 0 if summary else QUARANTINED


@click.command()
@click.option("--port", default=5000, type=options.PORT, help="Default: 5000.")
@options.workspace
def ui(workspace: Workspace, port: int) -> None:
    """Open MLflow's UI, to compare runs and see the registry."""
    import webbrowser
    from contextlib import suppress

    from sentiflow.registry.ui import serve_ui

    def open_page(url: str) -> None:
        log.info("MLflow's UI is at %s\nThe latest run: %s", url.partition("/#")[0], url)
        log.debug("Ctrl-C stops it")
        webbrowser.open(url)

    registry = registry_of(workspace)
    with suppress(KeyboardInterrupt), progress(), chatter_to(workspace.logs / "ui.log"):
        serve_ui(registry, port, open_page)


@click.command(hidden=True)
@click.argument("name")
@options.workspace
def stage(workspace: Workspace, name: str) -> None:
    """Run one stage of dvc.yaml. DVC calls this."""
    from sentiflow.tasks.stages import run_stage

    with progress(), chatter_to(workspace.logs / "stage.log"):
        run_stage(workspace, name)


COMMANDS = [run, ui, stage]
