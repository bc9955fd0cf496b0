"""Parquet files."""

import json
from collections.abc import Iterator

import polars as pl

from sentiflow.corpus.reading.source import Source, check_expansion
from sentiflow.corpus.reading.table import CHUNK_ROWS, Table, check_width
from sentiflow.errors import SentiflowError


def read_parquet(source: Source) -> Iterator[Table]:
    """A row's line is its number in the file."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with source.open() as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            check_width(len(file.schema_arrow))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_expansion(source.size, sum(group.total_byte_size for group in groups))
            batches = file.iter_batches(CHUNK_ROWS)
            line = 1
            for batch in batches if file.metadata.num_rows else [file.schema_arrow.empty_table()]:
                cells = pl.DataFrame(_as_strings(column) for column in pl.DataFrame(batch))
                yield Table.of(source.name, cells, range(line, line + cells.height))
                line += cells.height
        except (pa.ArrowException, pl.exceptions.PolarsError) as error:
            raise SentiflowError(f"it is not a sound Parquet file ({error})") from error


def _as_strings(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype == pl.Duration:
        spelled = [
            None if value is None else json.dumps(value, ensure_ascii=False, default=str)
            for value in column.to_list()
        ]
        column = pl.Series(column.name, spelled, pl.String)
    return column.cast(pl.String).fill_null("")
