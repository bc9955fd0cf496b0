"""The files of a folder, a tar or a zip, in one order and without unpacking to disk."""

import io
import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sentiflow.corpus.reading.source import Source, check_expansion, file_source
from sentiflow.corpus.reading.workbook import is_workbook
from sentiflow.errors import SentiflowError

# Hidden files, and what macOS, Windows and an open Excel leave behind.
_CLUTTER = re.compile(r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_DIGITS = re.compile(r"[0-9]+")


def folder_members(folder: Path) -> list[Source]:
    """Named from the folder down, as they would be in an archive of it."""
    top = folder.resolve().name
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return _in_natural_order(
        file_source(path, f"{top}/{name}")
        for name, path in paths.items()
        if not _CLUTTER.search(name) and path.is_file()
    )


@contextmanager
def archive_members(source: Source) -> Iterator[list[Source] | None]:
    """None if the file is not an archive."""
    start = source.read(262)
    if start[257:] == b"ustar" and b"\0" in start:
        yield _in_natural_order(_tar_members(source))
    elif start.startswith((b"PK\x03\x04", b"PK\x05\x06")) and not is_workbook(source):
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            yield _in_natural_order(_zip_members(archive, source.size))
    else:
        yield None


def _tar_members(source: Source) -> Iterator[Source]:
    """Held in memory, since a compressed tar can only be read from front to back."""
    size = 0
    with source.open() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for entry in archive:
            size += entry.size
            check_expansion(source.size, size)
            is_file = entry.isfile() or entry.islnk()
            if is_file and not _CLUTTER.search(entry.name) and (file := archive.extractfile(entry)):
                name = entry.name.removeprefix("./")
                yield Source(name, entry.size, partial(io.BytesIO, file.read()))


def _zip_members(archive: zipfile.ZipFile, packed_bytes: int) -> Iterator[Source]:
    check_expansion(packed_bytes, sum(entry.file_size for entry in archive.infolist()))
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if name.endswith("/") or _CLUTTER.search(name):
            continue
        try:
            archive.open(entry).close()
        except RuntimeError as error:
            raise SentiflowError(
                "it needs a password or uses an unusual compression; unpack it first"
            ) from error
        yield Source(name, entry.file_size, partial(archive.open, entry))


def _in_natural_order(members: Iterable[Source]) -> list[Source]:
    """2_7.txt comes before 10_3.txt."""

    def padded(member: Source) -> tuple[str, str]:
        return _DIGITS.sub(lambda digits: digits[0].zfill(20), member.name), member.name

    return sorted(members, key=padded)
