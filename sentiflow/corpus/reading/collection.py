"""A folder or an archive: either class folders of texts, or tables to be read one after another."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from sentiflow.corpus.columns import name_key
from sentiflow.corpus.reading.class_folders import find_classes, read_classes
from sentiflow.corpus.reading.formats import TABLE_SUFFIXES, read_file
from sentiflow.corpus.reading.sides import given_sides
from sentiflow.corpus.reading.source import Source, decompressed, explaining_failure
from sentiflow.corpus.reading.table import Table
from sentiflow.errors import SentiflowError

_READ_SUFFIXES = TABLE_SUFFIXES | {".txt", ".train", ".dev", ".valid", ".test"}
_NOTES = re.compile(r"(?:^|/)(?:read_?me|licen[cs]e|changelog|citation)[^/]*$", re.IGNORECASE)


def read_collection(members: Sequence[Source]) -> Iterator[Table]:
    members = [member for member in members if not _NOTES.search(member.name)]
    top = _shared_folder([member.name for member in members])
    paths = {member.name.removeprefix(f"{top}/"): member for member in members}
    if classes := find_classes(paths):
        return _read_class_folders(paths, classes)
    return _read_tables({p: file for p, file in paths.items() if file.suffix in _READ_SUFFIXES})


def _shared_folder(names: list[str]) -> str:
    folders = {f"/{posixpath.dirname(name)}" for name in names}
    return posixpath.commonpath(list(folders) or ["/"]).removeprefix("/")


def _read_class_folders(paths: dict[str, Source], classes: dict[str, str]) -> Iterator[Table]:
    # Only folders tell the side here, since a review's own name may well hold the word "test".
    places = {paths[path].name: posixpath.dirname(path) or path for path in classes}
    sides = given_sides(set(places.values()))
    for chunk in read_classes(paths, classes):
        side = pl.Series(
            [sides.get(places[file]) for file in chunk.origin["file"]], dtype=pl.String
        )
        yield replace(chunk, origin=chunk.origin.with_columns(given_side=side))


def _read_tables(tables: dict[str, Source]) -> Iterator[Table]:
    if not tables:
        raise SentiflowError("it holds neither class folders nor files of a supported format")
    sides = given_sides(tables)
    first_file, names = "", list[str]()
    for path, member in tables.items():
        side = pl.lit(sides.get(path), pl.String)
        with explaining_failure(member.name):
            for chunk in read_file(decompressed(member)):
                if not names:
                    first_file, names = member.name, chunk.cells.columns
                cells = _with_columns_of(first_file, names, chunk.cells)
                yield Table(cells, chunk.origin.with_columns(given_side=side), chunk.unreadable)


def _with_columns_of(first_file: str, names: list[str], cells: pl.DataFrame) -> pl.DataFrame:
    if cells.columns == names:
        return cells
    own = {name_key(column.name): column for column in cells}
    if sorted(own) != sorted(map(name_key, names)) or len(own) != cells.width:
        raise SentiflowError(
            f"its columns ({', '.join(cells.columns)}) are not those of {first_file} "
            f"({', '.join(names)}); pass the files one by one"
        )
    return pl.DataFrame(own[name_key(name)].rename(name) for name in names)
