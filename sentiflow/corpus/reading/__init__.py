"""The one reader: any supported file, folder or archive as a table of strings."""

from collections.abc import Iterator
from pathlib import Path

from sentiflow.corpus.reading.collection import read_collection
from sentiflow.corpus.reading.formats import read_file
from sentiflow.corpus.reading.members import archive_members, folder_members
from sentiflow.corpus.reading.source import Source, explaining_failure, open_path
from sentiflow.corpus.reading.table import Table

__all__ = ["Table", "read_chunks", "read_table"]


def read_chunks(path: Path) -> Iterator[Table]:
    """The rows in order, in at least one chunk. All chunks have the same columns."""
    with explaining_failure(path.name or str(path)):
        if path.is_dir():
            yield from read_collection(folder_members(path))
            return
        with open_path(path) as source:
            yield from _read_file_or_archive(source)


def read_table(path: Path) -> Table:
    """All the rows at once."""
    return Table.concat(list(read_chunks(path)))


def _read_file_or_archive(source: Source) -> Iterator[Table]:
    with archive_members(source) as members:
        yield from read_file(source) if members is None else read_collection(members)
