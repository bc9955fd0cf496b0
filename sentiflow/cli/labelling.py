"""Commands that write a sheet for a colleague to fill in."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sentiflow.cli import options
from sentiflow.cli.terminal import console, opening, progress, show
from sentiflow.workspace import Workspace

_ROWS_SHOWN = 5

sheet = options.together(
    click.option(
        "-n", "--rows", "count", default=200, type=click.IntRange(1, 20_000), help="Default: 200."
    ),
    click.option("--output", type=options.FILE, help="A new file that ends in .xlsx or .csv."),
)


@click.command()
@options.together(sheet, options.workspace, options.as_json)
def audit(count: int, output: Path | None, workspace: Workspace, as_json: bool) -> None:
    """List the rows most likely mislabelled, by default in audit.xlsx."""
    from contextlib import chdir

    from sentiflow.corpus.sheets import CHECK
    from sentiflow.labelling.audit import audit
    from sentiflow.labelling.sheet_files import sheet_path, write_label_sheet
    from sentiflow.params import load_params

    path = sheet_path(Path(), "audit", output)
    with progress("auditing"), chdir(workspace.root):  # where the settings' files are looked up
        found = audit(workspace, load_params(workspace.params))
    suspects = found.suspects.head(count)
    if suspects.height:
        write_label_sheet(workspace, suspects, CHECK, found.labels, path)
    result = {
        "sheet": str(path) if suspects.height else None,
        "labels": found.labels,
        "model": found.judge,
        "rows": found.rows,
        "likely_wrong": found.likely_wrong,
        "suspects": suspects.to_dicts(),
    }
    show(result, _print_audit, as_json)


@click.command("label-next")
@click.argument("pool", type=options.FILE)
@options.together(sheet, options.text_column, options.model, options.workspace, options.as_json)
def label_next(
    pool: Path,
    count: int,
    output: Path | None,
    text: str | None,
    model: str,
    workspace: Workspace,
    as_json: bool,
) -> None:
    """Pick the unlabelled texts most worth a label, by default into label-next.xlsx."""
    from sentiflow.corpus.sheets import LABEL
    from sentiflow.labelling.pool import pick_from
    from sentiflow.labelling.sheet_files import sheet_path, write_label_sheet
    from sentiflow.params import load_params
    from sentiflow.scoring.loading import load_predictor

    path = sheet_path(Path(), "label-next", output)
    with progress(f"scoring {pool.name}"):
        predictor = replace(load_predictor(workspace, model), cache=workspace.cache)
        picks = pick_from(pool, text, count, workspace, load_params(workspace.params), predictor)
        write_label_sheet(workspace, picks.rows, LABEL, predictor.labels, path)
    result = {
        "sheet": str(path),
        "labels": predictor.labels,
        "model": predictor.name,
        "rows": {"read": picks.read, "scored": picks.scored, "picked": picks.rows.height},
    }
    show(result, _print_picks, as_json)


def _print_audit(result: dict[str, Any]) -> None:
    out, suspects = console(), result["suspects"]
    out.print(
        f"About {result['likely_wrong']:,} of the {result['rows']:,} training labels look wrong "
        f"to {result['model']}. Further down its list, more and more are its own mistakes."
    )
    for row in suspects[:_ROWS_SHOWN]:
        out.print(f"  {row['was']} -> {row['suggested']}: {opening(row['text'], 70)!r}")
    if suspects:
        _print_next_step(f"The {len(suspects):,} most doubtful", result)
    else:
        out.print("None is left to check.")


def _print_picks(result: dict[str, Any]) -> None:
    rows = result["rows"]
    console().print(
        f"{result['model']} scored {rows['scored']:,} of the {rows['read']:,} texts: repeats, "
        "labelled ones and held-out groups are passed over, and a large pool is sampled."
    )
    _print_next_step(f"The {rows['picked']:,} most worth a label", result)


def _print_next_step(which: str, result: dict[str, Any]) -> None:
    console().print(
        f"\n{which} are in {result['sheet']}.\n"
        f"Fill in its `label` column ({', '.join(result['labels'])}); "
        f"a blank skips the row. Then: sentiflow run {shlex.quote(result['sheet'])}"
    )


COMMANDS = [audit, label_next]
