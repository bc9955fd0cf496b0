"""What the user sees while a command works: our progress, and none of the libraries' chatter."""

import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from sentiflow.progress import busy_with

_STDOUT, _STDERR = 1, 2
_LOG_BYTES = 5_000_000


def print_json(document: Any) -> None:
    click.echo(json.dumps(document, indent=2, ensure_ascii=False))


def show(result: Any, view: Callable[[Any], None], as_json: bool) -> None:
    (print_json if as_json else view)(result)


def console() -> Console:
    # No markup: labels and reviews are the user's text.
    width = None if sys.stdout.isatty() else 160
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True, width=width)


def opening(text: str, columns: int) -> str:
    """Not `textwrap.shorten`, which leaves nothing of a text without spaces."""
    line = Text(" ".join(text.split()))
    line.truncate(columns, overflow="ellipsis")
    return line.plain


def table(first: str, *figures: str) -> Table:
    grid = Table(box=None, pad_edge=False, header_style="dim")
    grid.add_column(first)
    for heading in figures:
        grid.add_column(heading, justify="right")
    return grid


class _Progress(logging.Handler):
    """Prints `info` records. Shows `debug` ones on a status line, after the latest `activity`."""

    def __init__(self, screen: Console, spinner: Spinner) -> None:
        super().__init__()
        self._screen = screen
        self._spinner = spinner
        self._activity = ""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno >= logging.INFO:
            self._screen.print(Text(message), soft_wrap=True)
            return
        self._activity = getattr(record, "activity", self._activity)
        self._spinner.update(text=Text(": ".join(filter(None, [self._activity, message]))))


@contextmanager
def progress(activity: str = "") -> Iterator[None]:
    # Importing Polars makes blocking calls, such as waiting for a server, carry on after Ctrl-C.
    signal.siginterrupt(signal.SIGINT, True)
    log = logging.getLogger("sentiflow")
    log.setLevel(logging.DEBUG)
    log.propagate = False
    # Its own copy of the stream, which `chatter_to` leaves alone.
    with os.fdopen(os.dup(_STDERR), "w") as stream:
        screen, spinner = Console(file=stream), Spinner("dots")
        handler = _Progress(screen, spinner)
        log.addHandler(handler)
        busy_with(activity)
        try:
            with Live(
                spinner,
                console=screen,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            ):
                yield
        finally:
            log.removeHandler(handler)


@contextmanager
def chatter_to(log_file: Path) -> Iterator[None]:
    """Send all other output to a file, down to what native code and child processes write."""
    log_file.parent.mkdir(parents=True, exist_ok=True)
    if log_file.exists() and log_file.stat().st_size > _LOG_BYTES:
        log_file.replace(log_file.with_suffix(".old"))
    saved = {stream: os.dup(stream) for stream in (_STDOUT, _STDERR)}
    try:
        with log_file.open("a") as log:
            for stream in saved:
                os.dup2(log.fileno(), stream)
        yield
    finally:
        with suppress(OSError):  # the log's disk may be full
            sys.stdout.flush()
            sys.stderr.flush()
        for stream, original in saved.items():
            os.dup2(original, stream)
            os.close(original)
