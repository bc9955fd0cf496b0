"""Vectors already computed. SQLite keeps the file whole through crashes and parallel runs."""

import sqlite3
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path

_WAIT_FOR_OTHER_WRITERS_SECONDS = 60


class VectorCache:
    def __init__(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = _open(file)
        except sqlite3.DatabaseError:
            file.unlink()
            self._database = _open(file)

    def get(self, text: str) -> bytes | None:
        query = "SELECT vector FROM vectors WHERE text = ?"
        found = self._database.execute(query, [_key(text)]).fetchone()
        return found[0] if found else None

    def put(self, vectors: Mapping[str, bytes]) -> None:
        rows = [(_key(text), vector) for text, vector in vectors.items()]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def close(self) -> None:
        self._database.close()


def _open(file: Path) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=_WAIT_FOR_OTHER_WRITERS_SECONDS)
    database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
    return database


def _key(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()
