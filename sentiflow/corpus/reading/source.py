"""Named bytes that can be read more than once, wherever they lie and however they are packed."""

import bz2
import gzip
import lzma
import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from sentiflow.corpus.limits import ALWAYS_ALLOWED_EXPANSION_BYTES, MAX_EXPANSION_RATIO
from sentiflow.errors import SentiflowError

_BLOCK_BYTES = 2**20
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


class _NamedError(SentiflowError):
    """A failure whose message already names the file."""


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def suffix(self) -> str:
        """The extension that tells the format: `.csv` for `Reviews.CSV.gz`."""
        name, suffix = posixpath.splitext(self.name.lower())
        return posixpath.splitext(name)[1] if suffix in (".gz", ".bz2", ".xz") else suffix

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(partial(stream.read, _BLOCK_BYTES), b"")


def file_source(path: Path, name: str) -> Source:
    return Source(name, path.stat().st_size, lambda: path.open("rb"))


@contextmanager
def open_path(path: Path) -> Iterator[Source]:
    """A file's unpacked bytes. A pipe can be read only once, so it is copied to disk first."""
    if path.is_file():
        yield decompressed(file_source(path, path.name))
        return
    with path.open("rb") as pipe, tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield decompressed(file_source(Path(copy.name), path.name))


def decompressed(source: Source) -> Source:
    """What a gzip, bzip2 or xz file holds. Any other file is returned as it is."""
    start = source.read(16)
    decompress = next((f for magic, f in _DECOMPRESSORS.items() if re.match(magic, start)), None)
    if decompress is None:
        return source

    @contextmanager
    def open_decompressed() -> Iterator[IO[bytes]]:
        with source.open() as packed, decompress(packed) as stream:
            yield stream

    # These formats state no size that can be trusted, so measure it before keeping anything.
    size = 0
    for block in Source(source.name, size, open_decompressed).blocks():
        size += len(block)
        check_expansion(source.size, size)
    return Source(source.name, size, open_decompressed)


def check_expansion(packed_bytes: int, unpacked_bytes: int) -> None:
    allowed = max(ALWAYS_ALLOWED_EXPANSION_BYTES, MAX_EXPANSION_RATIO * packed_bytes)
    if unpacked_bytes > allowed:
        raise SentiflowError(
            f"it expands to more than {allowed // 2**20:,} MB, over {MAX_EXPANSION_RATIO} times "
            "its size; if you trust it, pass it uncompressed"
        )


@contextmanager
def explaining_failure(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file into one line that names it."""
    try:
        yield
    except _NamedError:
        raise
    except (SentiflowError, OSError, *_DAMAGE) as error:
        cause = str(getattr(error, "strerror", None) or error).partition("\n")[0]
        if isinstance(error, _DAMAGE):
            cause = f"it is damaged or cut off ({cause})"
        raise _NamedError(f"Cannot read {name}: {cause}.") from error
