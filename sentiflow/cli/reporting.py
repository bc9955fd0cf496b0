"""The command that opens the report."""

import logging
from contextlib import suppress
from pathlib import Path

import click

from sentiflow.cli import options
from sentiflow.cli.terminal import chatter_to, progress, show
from sentiflow.errors import SentiflowError, UnavailableError
from sentiflow.files import write_atomically
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)


@click.command()
@click.option("--by", multiple=True, metavar="COL", help="Give scores by this column; remembered.")
@click.option("--output", type=options.FILE, help="Copy it to this .html file, and do not open it.")
@options.together(options.workspace, options.as_json)
def report(workspace: Workspace, by: list[str], output: Path | None, as_json: bool) -> None:
    """Open the last run's report: one page to send to your team."""
    import webbrowser

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise SentiflowError(f"the output {output} must end in .html")
    if not workspace.report.exists():
        raise SentiflowError(f"there is no report in {workspace.root}; `sentiflow run` writes one")
    with progress("report"), chatter_to(workspace.logs / "report.log"):
        if not _bring_up_to_date(workspace, by):
            log.info("This page is as the last run left it; `sentiflow run` brings it up to date.")

    if output:
        write_atomically(output, workspace.report.read_bytes())
    page = output or workspace.report
    show({"report": str(page)}, lambda _: click.echo(f"The report is {page}"), as_json)
    if not (output or as_json):
        webbrowser.open(page.as_uri())


def _bring_up_to_date(workspace: Workspace, by: list[str]) -> bool:
    from sentiflow.tasks.rewrite_report import is_outdated, remember_slices, rewrite_report

    with suppress(UnavailableError):
        if not (by or is_outdated(workspace)):
            return True
        from sentiflow.tasks.setup import writing_to

        with writing_to(workspace):
            if by:
                remember_slices(workspace, list(filter(None, by)))
            return rewrite_report(workspace)
    return False


COMMANDS = [report]
