"""Vectors already computed. SQLite keeps the file whole through crashes and parallel runs."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

Encode = Callable[[list[str]], dict[str, bytes]]

_WAIT_FOR_OTHER_WRITERS_SECONDS = 60


def recall_or_encode(file: Path, texts: list[str], encode: Encode) -> dict[str, bytes]:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        return _through(file, texts, encode)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        file.unlink(missing_ok=True)
        return _through(file, texts, encode)


def _through(file: Path, texts: list[str], encode: Encode) -> dict[str, bytes]:
    keys = {text: blake2b(text.encode(), digest_size=16).digest() for text in texts}
    with closing(sqlite3.connect(file, _WAIT_FOR_OTHER_WRITERS_SECONDS)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        known = {
            text: vector
            for text, key in keys.items()
            for (vector,) in database.execute("SELECT vector FROM vectors WHERE key = ?", [key])
        }
        fresh = encode([text for text in keys if text not in known])
        rows = [(keys[text], vector) for text, vector in fresh.items()]
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
    return known | fresh
