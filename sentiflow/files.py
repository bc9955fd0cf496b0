"""Writing and fingerprinting files."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def write_json(path: Path, document: Any) -> None:
    write_atomically(path, json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def files_in(path: Path) -> list[Path]:
    """A file itself, or all files below a folder."""
    if not path.is_dir():
        return [path]
    return [
        Path(folder, name) for folder, _, names in sorted(os.walk(path)) for name in sorted(names)
    ]


def digest(*paths: Path) -> str:
    """Of the content of files and folders, and of the names within the folders."""
    total = hashlib.sha256()
    for path in paths:
        for file in files_in(path):
            total.update(os.fsencode(str(file).removeprefix(str(path))))
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    total.update(block)
    return total.hexdigest()[:16]


def digest_of_values(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def printable(name: str) -> str:
    """A file's name may be any bytes, but what is stored and shown must be valid Unicode."""
    return os.fsencode(name).decode(errors="replace")
