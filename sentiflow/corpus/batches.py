"""An accepted batch on disk: a folder that is written once and never changed."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import polars as pl

from sentiflow.errors import SentiflowError
from sentiflow.files import digest, read_json, write_json
from sentiflow.parquet import read_rows, scan_rows, write_rows
from sentiflow.spreadsheet import write_sheet

FORMAT = 2
SET_ASIDE = "set-aside.csv"
_ROWS, _SIDES, _MANIFEST = "rows.parquet", "sides.parquet", "batch.json"


@dataclass(frozen=True)
class Batch:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def manifest(self) -> dict[str, Any]:
        if not (self.folder / _MANIFEST).exists():
            raise SentiflowError(f"batch {self.name} is not here; `dvc pull` fetches it")
        manifest: dict[str, Any] = read_json(self.folder / _MANIFEST)
        if manifest["format"] > FORMAT:
            raise SentiflowError(f"batch {self.name} needs a newer Sentiflow; upgrade to read it")
        return manifest

    def is_intact(self) -> bool:
        try:
            return bool(read_json(self.folder / _MANIFEST)["checksum"] == _checksum(self.folder))
        except (OSError, ValueError):
            return False

    def rows(self) -> pl.DataFrame:
        if not self.is_intact():
            raise SentiflowError(
                f"batch {self.name} has changed since it was accepted; restore it with "
                f"`dvc checkout --force data/batches/{self.name}.dvc`"
            )
        return read_rows(self.folder / _ROWS)

    def columns(self) -> list[str]:
        return scan_rows(self.folder / _ROWS).collect_schema().names()

    def sides(self) -> pl.DataFrame:
        """The `side` of each row, by `batch`: its own, and earlier ones that were dealt anew."""
        return read_rows(self.folder / _SIDES)

    @classmethod
    def write(
        cls,
        folder: Path,
        scratch: Path,
        *,
        rows: pl.DataFrame,
        sides: pl.DataFrame,
        set_aside: pl.DataFrame,
        manifest: dict[str, Any],
    ) -> Self:
        """Written in `scratch` and then moved, so that a batch exists whole or not at all."""
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        write_rows(rows, scratch / _ROWS)
        write_rows(sides, scratch / _SIDES)
        write_sheet(set_aside, scratch / SET_ASIDE)
        write_json(
            scratch / _MANIFEST, {"format": FORMAT, **manifest, "checksum": _checksum(scratch)}
        )
        scratch.rename(folder)
        return cls(folder)


def list_batches(folder: Path) -> list[Batch]:
    """Oldest first, including those that DVC tracks but has not fetched."""
    names = {path.name.removesuffix(".dvc") for path in folder.glob("[0-9]*-*")}
    return [Batch(folder / name) for name in sorted(names, key=lambda name: (_number(name), name))]


def in_use(batches: list[Batch], excluded: list[str]) -> list[Batch]:
    return [batch for batch in batches if batch.name not in excluded]


def next_name(batches: list[Batch], source_digest: str) -> str:
    number = _number(batches[-1].name) + 1 if batches else 1
    return f"{number:04}-{source_digest[:8]}"


def find_batch(batches: list[Batch], name_or_number: str) -> Batch:
    for batch in batches:
        if name_or_number == batch.name or name_or_number.lstrip("0") == str(_number(batch.name)):
            return batch
    raise SentiflowError(f"there is no batch {name_or_number!r}; `sentiflow batches` lists them")


def _number(name: str) -> int:
    return int(name.partition("-")[0])


def _checksum(folder: Path) -> str:
    return digest(folder / _ROWS, folder / _SIDES, folder / SET_ASIDE)
