"""Write scored rows in the format that a file's extension names."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import polars as pl
import polars.selectors as cs
import pyarrow as pa
import pyarrow.parquet as pq

from sentiflow.corpus.reading.decoding import read_lines
from sentiflow.corpus.reading.json_shapes import records_of
from sentiflow.corpus.reading.source import open_path
from sentiflow.errors import SentiflowError
from sentiflow.scoring.file_rows import STANDARD_STREAM, Piece
from sentiflow.spreadsheet import ACTIVE_FORMULA, as_plain_text, write_workbook

Scored = Iterator[tuple[Piece, pl.DataFrame]]
"""Each piece with the columns that it gains."""
Writer = Callable[[Scored, Path, IO[bytes]], None]
"""It may look at the input again, for what a table of strings cannot hold."""


def writer_for(output: Path) -> Writer:
    writers: dict[str, Writer] = {
        ".csv": partial(_write_for_spreadsheet, ","),
        ".tsv": partial(_write_for_spreadsheet, "\t"),
        ".jsonl": _write_json_lines,
        ".parquet": _write_parquet,
        ".xlsx": lambda scored, _, stream: write_workbook(_header_and_rows(scored), stream),
    }
    if output == STANDARD_STREAM:
        return lambda scored, _, stream: _write_delimited(_frames(scored), ",", stream)
    if output.suffix.lower() not in writers:
        raise SentiflowError(f"the output {output} must end in one of {', '.join(writers)}")
    return writers[output.suffix.lower()]


def _frames(scored: Scored) -> Iterator[pl.DataFrame]:
    return (piece.cells.hstack(answers) for piece, answers in scored)


def _header_and_rows(scored: Scored) -> Iterator[Any]:
    for number, frame in enumerate(_frames(scored)):
        yield from chain([] if number else [frame.columns], frame.iter_rows())


def _write_delimited(frames: Iterable[pl.DataFrame], separator: str, stream: IO[bytes]) -> None:
    for number, frame in enumerate(frames):
        bare = frame.with_columns(cs.string().replace("", None))  # an empty cell needs no quotes
        stream.write(bare.write_csv(separator=separator, include_header=not number).encode())


def _write_for_spreadsheet(separator: str, scored: Scored, source: Path, stream: IO[bytes]) -> None:
    # Excel needs the mark to read UTF-8, and many programs trip over it: do as the input did.
    if _starts_with(source, BOM_UTF8):
        stream.write(BOM_UTF8)
    defused = (as_plain_text(frame, ACTIVE_FORMULA) for frame in _frames(scored))
    _write_delimited(defused, separator, stream)


def _write_json_lines(scored: Scored, source: Path, stream: IO[bytes]) -> None:
    if not _is_json_lines(source):
        stream.writelines(frame.write_ndjson().encode() for frame in _frames(scored))
        return
    with open_path(source) as file:
        records = (line.strip() for _, line in read_lines(file) if line.strip())
        for piece, answers in scored:
            cells = piece.cells.write_ndjson().split("\n")
            for row, gained in enumerate(answers.write_ndjson().split("\n")[:-1]):
                record = next(records)
                if not (piece.readable[row] and record[0] == "{" and record[1:-1].strip()):
                    record = cells[row]
                stream.write(f"{record[:-1]},{gained[1:]}\n".encode())


def _is_json_lines(source: Path) -> bool:
    """Whether the first line is one record, and not a document or the start of one."""
    if not _starts_with(source, (b"{", BOM_UTF8 + b"{")):
        return False
    with open_path(source) as file:
        first, *more = islice((line for _, line in read_lines(file) if line.strip()), 2)
    try:
        record = json.loads(first)
    except ValueError:
        return False
    return bool(more) or records_of(record) == [record]


def _write_parquet(scored: Scored, source: Path, stream: IO[bytes]) -> None:
    if _starts_with(source, b"PAR1\x15"):
        tables = _with_own_types(scored, source)
    else:
        tables = (frame.to_arrow() for frame in _frames(scored))
    first = next(tables)
    with pq.ParquetWriter(stream, first.schema, compression="zstd") as file:
        for table in chain([first], tables):
            file.write_table(table)


def _with_own_types(scored: Scored, source: Path) -> Iterator[Any]:
    with open_path(source) as file, file.open() as stream:
        original = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        batches, waiting = original.iter_batches(), original.schema_arrow.empty_table()
        for _, answers in scored:
            while waiting.num_rows < answers.height:
                waiting = pa.concat_tables([waiting, pa.Table.from_batches([next(batches)])])
            table, waiting = waiting.slice(0, answers.height), waiting.slice(answers.height)
            for column in answers:
                table = table.append_column(column.name, column.to_frame().to_arrow().column(0))
            yield table


def _starts_with(source: Path, start: bytes | tuple[bytes, ...]) -> bool:
    if not source.is_file():
        return False
    with open_path(source) as file:
        return file.read(8).startswith(start)
