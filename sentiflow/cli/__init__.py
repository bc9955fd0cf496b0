"""The command line. Commands import what they need when called, so that `--help` is instant."""

import atexit
import gc
import sys

import click

from sentiflow.cli import data, labelling, operating, pipeline, reporting, scoring, serving
from sentiflow.errors import SentiflowError
from sentiflow.privacy import silence_telemetry

_WRONG_CALL, _INTERRUPTED = 2, 130


@click.group(
    commands=[
        command
        for group in (pipeline, reporting, data, labelling, scoring, serving, operating)
        for command in group.COMMANDS
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="sentiflow")
def sentiflow() -> None:
    """Turn labelled reviews into a sentiment classifier, and keep it good.

    Start with: sentiflow run reviews.csv
    """


def main() -> None:
    silence_telemetry()
    # By default, a third of a short command goes to searching what its imports made for garbage.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        status = sentiflow(prog_name="sentiflow", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except SentiflowError as error:
        click.echo(f"Error: {error}", err=True)
        status = _WRONG_CALL
    except OSError as error:
        click.echo(f"Error: {error}", err=True)
        status = 1
    except click.Abort:
        click.echo("Interrupted. Finished stages are kept.", err=True)
        status = _INTERRUPTED
    sys.exit(status)
