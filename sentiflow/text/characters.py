"""Text as UTF-8 bytes, and what kind of character each one is, for compiled loops."""

from functools import cache

import numpy as np
import polars as pl

from sentiflow.arrays import Ints, Ragged, compiled

SPACE, LETTER, PUNCTUATION, STANDALONE = range(4)

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_PATTERNS = {
    PUNCTUATION: r"[\p{P}\p{S}]",
    LETTER: r"[\p{L}\p{N}\p{M}]",
    # Emoji, and scripts written without spaces: n-grams of their characters stand in for words.
    STANDALONE: rf"[[\p{{So}}{UNSPACED}]--\p{{P}}]",
    SPACE: r"\p{Variation_Selector}",
}
_FIRST_RARE_IDEOGRAPH = 0x20000
_SURROGATES = slice(0xD800, 0xE000)

# FNV-1a. Hashes are stored in models and batches, so the algorithm can never change.
HASH_START = np.uint64(0xCBF29CE484222325)
_HASH_PRIME = np.uint64(0x100000001B3)


def utf8(texts: pl.Series) -> Ragged:
    array = texts.rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
    _, offsets, data = array.buffers()
    return Ragged(
        np.frombuffer(data, np.uint8),
        np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1],
    )


@cache
def character_kinds() -> Ints:
    """The kind of each code point. The last entry stands for all that lie beyond it."""
    codes = np.arange(_FIRST_RARE_IDEOGRAPH + 1, dtype="<u4")
    codes[_SURROGATES] = 0
    characters = pl.Series(list(codes.tobytes().decode("utf-32-le")))
    kinds = np.full(len(codes), SPACE, np.uint8)
    for kind, pattern in _PATTERNS.items():
        kinds[characters.str.contains(pattern).to_numpy()] = kind
    return kinds


@compiled
def character_at(data: Ints, at: int, kinds: Ints) -> tuple[int, int]:
    """The kind of the character that starts at a byte, and where the next one starts."""
    lead = int(data[at])
    if lead < 0x80:
        return kinds[lead], at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> size)
    for following in range(at + 1, at + size):
        code = code << 6 | data[following] & 0x3F
    return kinds[min(code, len(kinds) - 1)], at + size


@compiled
def hash_byte(state: np.uint64, byte: int) -> np.uint64:
    return (state ^ np.uint64(byte)) * _HASH_PRIME


@compiled
def extend_hash(state: np.uint64, data: Ints, start: int, end: int) -> np.uint64:
    for at in range(start, end):
        state = hash_byte(state, data[at])
    return state
