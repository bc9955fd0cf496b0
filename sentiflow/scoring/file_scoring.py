"""Score a file of any size: one row out for each row in, in order, with memory kept flat."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import IO, Any, Protocol

import polars as pl

from sentiflow.arrays import Floats
from sentiflow.errors import SentiflowError
from sentiflow.files import replacing
from sentiflow.params import load_params
from sentiflow.progress import busy_with
from sentiflow.scoring.file_formats import Scored, writer_for
from sentiflow.scoring.file_rows import STANDARD_STREAM, Piece, last_line, read_pieces, rereadable
from sentiflow.scoring.predictions import Predictions
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace

_BAR_WIDTH = 30
_DECIMALS = 6


class Pending(Protocol):
    def result(self) -> Floats: ...


@dataclass(frozen=True)
class Workers:
    """Whatever turns texts into probabilities while the file is being read and written."""

    submit: Callable[[pl.Series], Pending]
    capacity: int
    """How many pieces it takes to keep them busy."""

    def score(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, Floats]]:
        underway: deque[tuple[Piece, Pending]] = deque()
        for piece in pieces:
            underway.append((piece, self.submit(piece.texts)))
            if len(underway) > self.capacity:
                oldest, pending = underway.popleft()
                yield oldest, pending.result()
        yield from ((piece, pending.result()) for piece, pending in underway)


@contextmanager
def this_machine(predictor: Predictor) -> Iterator[Workers]:
    pool = ThreadPoolExecutor(1)  # the classifier spreads each piece over the cores itself
    try:
        yield Workers(lambda texts: pool.submit(predictor.classifier.score, texts), capacity=3)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class Job:
    input: Path
    output: Path
    text: str | None = None
    """The column with the texts, if the user names it."""


@dataclass
class _Tally:
    rows: int = 0
    unsure: int = 0
    unreadable: int = 0
    first_unreadable_line: int | None = None
    columns: list[str] = field(default_factory=list)

    def add(self, piece: Piece, predictions: Predictions) -> None:
        unreadable = piece.lines.filter(~piece.readable)
        self.rows += len(predictions)
        self.unsure += int(predictions.unsure[piece.readable.to_numpy()].sum())
        self.unreadable += len(unreadable)
        self.first_unreadable_line = self.first_unreadable_line or next(iter(unreadable), None)


def score_file(
    workspace: Workspace, predictor: Predictor, job: Job, workers: Workers
) -> dict[str, Any]:
    """Writes the output, and returns a summary of it."""
    write, tally = writer_for(job.output), _Tally()

    def scored(source: Path) -> Scored:
        pieces = read_pieces(source, job.text, load_params(workspace.params).columns.text)
        end = last_line(source)
        for piece, probabilities in workers.score(_unless_data_would_be_lost(job, pieces)):
            predictions = Predictions(predictor.classifier.card, probabilities)
            answers = _answers(piece, predictions)
            tally.add(piece, predictions)
            tally.columns = answers.columns
            _show_progress(tally.rows, piece, end)
            yield piece, answers

    with rereadable(job.input) as source, _opened(job.output) as stream:
        write(scored(source), source, stream)
    return vars(tally) | {"version": predictor.version, "model": predictor.name}


def _answers(piece: Piece, predictions: Predictions) -> pl.DataFrame:
    answers = predictions.to_frame().with_columns(pl.col(pl.Float64).round(_DECIMALS))
    # A nested JSON key is read as `outer.inner`, and takes the outer name.
    taken = {name.partition(".")[0].casefold() for name in piece.cells.columns}
    suffixes = ("" if number == 1 else f"_{number}" for number in count(1))
    free = next(end for end in suffixes if taken.isdisjoint(name + end for name in answers.columns))
    return answers.select(pl.when(piece.readable).then(pl.all()).name.suffix(free))


def _unless_data_would_be_lost(job: Job, pieces: Iterator[Piece]) -> Iterator[Piece]:
    """An output may replace its input, as long as it holds everything that the input did."""
    files = STANDARD_STREAM not in (job.input, job.output) and job.output.exists()
    replaces_input = files and job.output.resolve().is_relative_to(job.input.resolve())
    for number, piece in enumerate(pieces):
        losses = {
            "its formatting and any other sheets": job.output.suffix.lower() == ".xlsx",
            "the lines above its header": not number and next(iter(piece.lines), 0) > 2,
            "the records that cannot be read": not piece.readable.all(),
        }
        if replaces_input and (lost := next(filter(losses.get, losses), None)):
            raise SentiflowError(f"overwriting {job.output} would lose {lost}; name another output")
        yield piece


@contextmanager
def _opened(output: Path) -> Iterator[IO[bytes]]:
    if output == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.flush()
    elif output.is_dir():
        raise SentiflowError(f"the output {output} is a folder")
    else:
        with replacing(output) as draft, draft.open("wb") as stream:
            yield stream


def _show_progress(rows: int, piece: Piece, end: int | None) -> None:
    status = f"{rows:,} rows"
    if end and rows:
        share = min(piece.lines[-1] / end, 1)
        status = f"{'━' * round(share * _BAR_WIDTH):┈<{_BAR_WIDTH}} {share:.0%}  {status}"
    busy_with(status)
