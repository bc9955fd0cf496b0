"""Commands that use a trained model."""

from pathlib import Path
from typing import Any

import click

from sentiflow.cli import options
from sentiflow.workspace import Workspace


@click.command()
@click.argument("texts", nargs=-1, required=True)
@options.together(options.model, options.workspace, options.as_json)
def predict(texts: list[str], model: str, workspace: Workspace, as_json: bool) -> None:
    """Label texts."""
    from sentiflow.cli.terminal import print_json
    from sentiflow.scoring.loading import load_predictor

    predictor = load_predictor(workspace, model)
    predictions = predictor.predict(texts)
    if as_json:
        answers = [prediction.to_dict() for prediction in predictions]
        print_json({"predictions": answers, "version": predictor.version, "model": predictor.name})
        return
    for each in predictions:
        rating = "" if each.rating is None else f"\trating {each.rating:.1f}"
        click.echo(f"{each.label}\t{each.confidence:.3f}{rating}" + "\tunsure" * each.unsure)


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


COMMANDS = [predict, evaluate]
