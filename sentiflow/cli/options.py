"""Options that several commands share."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import click

from sentiflow.workspace import Workspace

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path, readable=False)
PORT = click.IntRange(1, 65535)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _renames(context: click.Context, option: click.Parameter, pairs: list[str]) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs]
    if not all(old.strip() and new.strip() for old, _, new in parts):
        raise click.BadParameter("write it as OLD=NEW")
    return {old: new for old, _, new in parts}


def _needs_dask(context: click.Context, option: click.Parameter, address: str | None) -> str | None:
    if address and not find_spec("prefect_dask"):
        raise click.BadParameter("it needs Dask: pip install prefect-dask")
    return address


def scheduler(work: str, envvar: str | None = None) -> Callable[[Command], Command]:
    return click.option(
        "--scheduler",
        metavar="ADDRESS",
        envvar=envvar,
        callback=_needs_dask,
        help=f"{work} on this Dask cluster.",
    )


workspace = click.option(
    "--workspace",
    default=".",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="The workspace's folder. Default: the current one.",
    callback=lambda context, option, folder: Workspace.at(folder),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
model = click.option(
    "--model", default="champion", help="champion (default), a version or a candidate's name."
)
text_column = click.option("--text", metavar="COL", help="The column with the texts.")
columns = together(
    text_column,
    click.option("--label", metavar="COL", help="The column with the labels."),
    click.option(
        "--rename",
        "renames",
        metavar="OLD=NEW",
        multiple=True,
        callback=_renames,
        help="Read one label as another. Repeat for more.",
    ),
)
intake = together(
    columns,
    click.option("--test", type=FILE, metavar="DATA", help="Given test rows."),
    click.option("--validation", type=FILE, metavar="DATA", help="Given validation rows."),
    click.option("--group", metavar="COL", help="Keep rows that share this column on one side."),
    click.option(
        "--stars",
        type=click.Choice(["classes", "sentiment", "ratings"]),
        help="What numeric labels are: plain classes, stars to map to a sentiment, or a scale.",
    ),
    click.option("--accept", is_flag=True, help="Accept a batch that fails its checks, on record."),
)
