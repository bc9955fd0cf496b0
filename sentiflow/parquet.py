"""The pipeline's own Parquet files."""

from pathlib import Path

import polars as pl


def scan_rows(path: Path) -> pl.LazyFrame:
    # Brackets or a star in a folder's name are not a pattern.
    return pl.scan_parquet(path, glob=False)


def read_rows(path: Path, *columns: str) -> pl.DataFrame:
    return scan_rows(path).select(columns or pl.all()).collect()


def write_rows(rows: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    # Small groups keep memory low when the rows are long reviews.
    rows.lazy().sink_parquet(path, compression_level=1, row_group_size=20_000, mkdir=True)
