"""Stable 64-bit keys that say when two texts are the same, or repeats of each other."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sentiflow.arrays import Ints, compiled
from sentiflow.text.characters import (
    HASH_START,
    PUNCTUATION,
    SPACE,
    character_at,
    character_kinds,
    extend_hash,
    utf8,
)

_RETWEET_PREFIX = r"^\s*(?:rt\s+@\w+:?\s*)+"
_LINK_OR_LINE_BREAK = r"https?://\S+|www\.\S+|<br\s*/?>"
_ROWS_AT_ONCE = 20_000
_STIR = np.zeros(3, np.uint8)


def text_keys(texts: pl.Series) -> Ints:
    """Equal for texts that differ only in case and spacing."""
    return np.concatenate([_keys(part, skip_punctuation=False) for part in _lowered(texts)])


def repeat_keys(texts: pl.Series) -> Ints:
    """Equal for texts that differ only in case, spacing, punctuation, links and retweet prefix."""
    bare = (
        part.str.replace(_RETWEET_PREFIX, "").str.replace_all(_LINK_OR_LINE_BREAK, "")
        for part in _lowered(texts)
    )
    return np.concatenate([_keys(part, skip_punctuation=True) for part in bare])


def _lowered(texts: pl.Series) -> Iterator[pl.Series]:
    for start in range(0, max(len(texts), 1), _ROWS_AT_ONCE):
        yield texts.slice(start, _ROWS_AT_ONCE).str.to_lowercase()


def _keys(texts: pl.Series, *, skip_punctuation: bool) -> Ints:
    encoded = utf8(texts)
    return _hash_rows(encoded.values, encoded.offsets, character_kinds(), skip_punctuation)


@compiled
def _hash_rows(data: Ints, rows: Ints, kinds: Ints, skip_punctuation: bool) -> Ints:
    keys = np.empty(len(rows) - 1, np.uint64)
    for row in range(len(keys)):
        state, at = HASH_START, rows[row]
        while at < rows[row + 1]:
            kind, after = character_at(data, at, kinds)
            if kind != SPACE and not (kind == PUNCTUATION and skip_punctuation):
                state = extend_hash(state, data, at, after)
            at = after
        # FNV's high bits barely depend on the last byte; stir, so that keys sort at random.
        keys[row] = extend_hash(state ^ (state >> np.uint64(32)), _STIR, 0, len(_STIR))
    return keys
