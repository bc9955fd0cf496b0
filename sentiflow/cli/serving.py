"""Commands that serve and explain a model."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from sentiflow.cli import options
from sentiflow.servers import HOST
from sentiflow.workspace import Workspace

if TYPE_CHECKING:
    from sentiflow.scoring.explanation import Explanation


@click.command()
@click.option("--port", default=8000, type=options.PORT, help="Default: 8000.")
@click.option("--host", default=HOST, help=f"Default: {HOST}. Others need SENTIFLOW_TOKEN.")
@options.together(options.model, options.workspace)
def serve(host: str, port: int, model: str, workspace: Workspace) -> None:
    """Answer over HTTP, with a page to try it, following each promotion."""
    from sentiflow.cli.terminal import progress
    from sentiflow.scoring import http_server

    with suppress(KeyboardInterrupt), progress():
        http_server.serve(workspace, model, host, port)


@click.command()
@click.argument("text")
@options.together(options.model, options.workspace, options.as_json)
def explain(text: str, model: str, workspace: Workspace, as_json: bool) -> None:
    """Label a text, and show the phrases that pushed each way."""
    from sentiflow.cli.terminal import print_json
    from sentiflow.scoring import explanation
    from sentiflow.scoring.answers import explanation_answer
    from sentiflow.scoring.loading import load_predictor

    predictor = load_predictor(workspace, model)
    found = explanation.explain(predictor, text)
    print_json(explanation_answer(predictor, found)) if as_json else _print_explanation(found)


def _print_explanation(explanation: "Explanation") -> None:
    from rich.text import Text

    from sentiflow.cli.terminal import console, table

    def style(weight: float) -> str:
        return "bold cyan" if weight > 0 else "bold yellow"

    verdict, screen = explanation.prediction, console()
    screen.print(f"{verdict.label} {verdict.confidence:.3f}" + " (unsure)" * verdict.unsure)
    if not explanation.phrases:
        screen.print("No phrase moves the answer.")
        return
    pieces = [(text, style(each.weight) if each else "") for text, each in explanation.pieces()]
    grid = table("phrase", "towards", "weight")
    for each in explanation.phrases:
        grid.add_row(each.text, each.towards, f"{each.weight:+.2f}", style=style(each.weight))
    screen.print(Text.assemble("\n", *pieces, "\n"))
    screen.print(grid)


COMMANDS = [serve, explain]
