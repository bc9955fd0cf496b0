"""Take in, validate and split a large CSV of IMDb-sized reviews.

python benchmarks/intake.py [ROWS...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from commands import measured

from sentiflow.corpus.sample import sample_rows


def write_reviews(path: Path, rows: int) -> None:
    """All different: each joins the opening of one real review to the rest of another like it."""
    real, draw = sample_rows().sort("label"), np.random.default_rng(0)
    half = real.height // 2
    with path.open("wb") as file:
        for start in range(0, rows, 50_000):
            first = draw.integers(real.height, size=min(50_000, rows - start))
            second = first // half * half + draw.integers(half, size=len(first))
            text = real["text"].str.head(300)[first] + real["text"].str.slice(300)[second]
            chunk = pl.DataFrame([text, real["label"][first]])
            chunk.write_csv(file, include_header=start == 0)


def main(rows: int, folder: Path) -> None:
    write_reviews(folder / "reviews.csv", rows)
    added = measured("add", folder / "reviews.csv", workspace=folder / "workspace")
    staged = measured("repro", "--quiet", "split", workspace=folder / "workspace", program="dvc")
    megabytes = (folder / "reviews.csv").stat().st_size / 1e6
    print(f"{rows:,} rows, {megabytes:.0f} MB: add {added.cost}; up to split {staged.cost}")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [50_000, 500_000]):
        with tempfile.TemporaryDirectory() as scratch:
            main(size, Path(scratch))
