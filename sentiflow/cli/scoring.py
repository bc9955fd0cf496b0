"""Commands that use a trained model."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sentiflow.cli import options
from sentiflow.workspace import Workspace

if TYPE_CHECKING:
    from sentiflow.scoring.file_scoring import Job


@click.command()
@click.argument("texts", nargs=-1)
@click.option("--input", "source", type=options.FILE, help="A file to label; - is standard input.")
@click.option(
    "--output",
    type=options.FILE,
    help="Ends in .csv, .tsv, .jsonl, .parquet or .xlsx. Default: CSV on standard output.",
)
@options.scheduler("Score the file")
@options.together(options.text_column, options.model, options.workspace, options.as_json)
def predict(
    texts: list[str],
    source: Path | None,
    model: str,
    workspace: Workspace,
    as_json: bool,
    **how: Any,
) -> None:
    """Label texts, or every row of a file.

    --model also takes a folder that `sentiflow export` wrote.
    """
    if bool(texts) == bool(source):
        raise click.UsageError("give either texts or --input FILE")
    if source:
        _predict_file(source, model, workspace, as_json, **how)
    elif any(how.values()):
        raise click.UsageError("--output, --text and --scheduler go with --input FILE")
    else:
        _predict_texts(texts, model, workspace, as_json)


def _predict_texts(texts: list[str], model: str, workspace: Workspace, as_json: bool) -> None:
    from sentiflow.cli.terminal import print_json
    from sentiflow.scoring.answers import predictions_answer
    from sentiflow.scoring.loading import load_predictor

    predictor = load_predictor(workspace, model)
    predictions = predictor.predict(texts)
    if as_json:
        print_json(predictions_answer(predictor, predictions))
        return
    for each in predictions:
        rating = "" if each.rating is None else f"\trating {each.rating:.1f}"
        click.echo(f"{each.label}\t{each.confidence:.3f}{rating}" + "\tunsure" * each.unsure)


def _predict_file(
    source: Path,
    model: str,
    workspace: Workspace,
    as_json: bool,
    output: Path | None,
    text: str | None,
    scheduler: str | None,
) -> None:
    from sentiflow.cli.terminal import progress, show
    from sentiflow.scoring.file_rows import STANDARD_STREAM
    from sentiflow.scoring.file_scoring import Job, score_file, this_machine
    from sentiflow.scoring.loading import load_predictor

    job = Job(source, output or STANDARD_STREAM, text)
    if job.output == STANDARD_STREAM and (as_json or scheduler):
        raise click.UsageError("--json and --scheduler need an --output file")
    rows_on_screen = job.output == STANDARD_STREAM and sys.stdout.isatty()
    with nullcontext() if rows_on_screen else progress():
        if scheduler:
            summary = _score_on_cluster(workspace, model, job, scheduler)
        else:
            predictor = load_predictor(workspace, model)
            with this_machine(predictor) as workers:
                summary = score_file(workspace, predictor, job, workers)
    show(summary, _print_summary, as_json)


def _score_on_cluster(workspace: Workspace, model: str, job: "Job", scheduler: str) -> Any:
    from sentiflow.cli.terminal import chatter_to
    from sentiflow.flows.server import prefect_api

    with chatter_to(workspace.logs / "score.log"), prefect_api(workspace) as wait_for_prefect:
        from sentiflow.flows.score import score

        wait_for_prefect()
        return score(workspace.root, model, job, scheduler)


def _print_summary(summary: dict[str, Any]) -> None:
    labelled = summary["rows"] - summary["unreadable"]
    lines = [f"Labelled {labelled:,} rows with {_title(summary)}; {summary['unsure']:,} unsure."]
    if summary["unreadable"]:
        lines.append(
            f"{summary['unreadable']:,} more could not be read and have no prediction; "
            f"the first is on line {summary['first_unreadable_line']:,}."
        )
    if summary["columns"][0] != "prediction":
        lines.append(
            f"To keep the file's own, the new columns are {', '.join(summary['columns'])}."
        )
    click.echo("\n".join(lines), err=True)


def _title(summary: dict[str, Any]) -> str:
    name, version = summary["model"], summary["version"]
    return str(name) if version is None else f"version {version} ({name})"


@click.command()
@click.argument("folder", type=options.FILE, default="exported-model")
@options.together(options.model, options.workspace, options.as_json)
def export(folder: Path, model: str, workspace: Workspace, as_json: bool) -> None:
    """Write a model as a self-contained MLflow model, by default to exported-model/."""
    from sentiflow.cli.terminal import chatter_to, print_json
    from sentiflow.scoring.export import write_export
    from sentiflow.scoring.loading import load_predictor

    predictor = load_predictor(workspace, model)
    with chatter_to(Path(os.devnull)):
        write_export(predictor, folder)
    summary = {"folder": str(folder), "version": predictor.version, "model": predictor.name}
    print_json(summary) if as_json else click.echo(f"Exported {_title(summary)} to {folder}")


@click.command()
@click.argument("data", type=options.FILE)
@options.together(options.columns, options.model, options.workspace, options.as_json)
def evaluate(data: Path, model: str, workspace: Workspace, as_json: bool, **reading: Any) -> None:
    """Measure a model on a labelled file."""
    from sentiflow.cli.terminal import print_json, progress
    from sentiflow.cli.views import print_scorecard
    from sentiflow.corpus.delivery import Delivery
    from sentiflow.params import load_params
    from sentiflow.scoring.assessment import assess
    from sentiflow.scoring.loading import load_predictor

    with progress():
        reviews = Delivery([(data, None)], **reading).read(load_params(workspace.params).columns)
        predictor = load_predictor(workspace, model)
        card = assess(predictor, reviews) | {"version": predictor.version, "model": predictor.name}
    print_json(card) if as_json else print_scorecard(card)


COMMANDS = [predict, evaluate, export]
