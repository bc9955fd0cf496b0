"""Split cleaned text into tokens. A token's id is a hash of its spelling, so nothing is fitted."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from sentiflow.arrays import Ints, Ragged, compiled, offsets_of
from sentiflow.settings import TokenSettings
from sentiflow.text.characters import (
    HASH_START,
    LETTER,
    PUNCTUATION,
    SPACE,
    character_at,
    character_kinds,
    extend_hash,
    utf8,
)

_NEGATIONS = {"cannot", "neither", "never", "no", "nobody", "none", "nor", "not", "nothing"}
_APOSTROPHE = ord("'")
_ROWS_AT_ONCE = 5_000


def token_ids(cleaned: pl.Series, settings: TokenSettings) -> Ragged:
    starts = range(0, max(len(cleaned), 1), _ROWS_AT_ONCE)
    return Ragged.concat([_ids(cleaned.slice(at, _ROWS_AT_ONCE), settings) for at in starts])


def spelled_tokens(cleaned: pl.Series, settings: TokenSettings) -> tuple[pl.Series, Ints]:
    """Every token as a string, and the offset at which each text's tokens start."""
    words, offsets = (_toktok_words if settings.toktok else _own_words)(cleaned, settings)
    if settings.stop_words != "keep":
        kept = ~words.is_in(_stop_words(settings.stop_words))
        words, offsets = words.filter(kept), offsets_of(kept.to_numpy())[offsets]
    if settings.stem:
        distinct = words.unique()
        stems = pl.Series([_stem(word) for word in distinct], dtype=pl.String)
        words = words.replace_strict(distinct, stems)
    return words, offsets


def word_ids(words: pl.Series) -> Ints:
    encoded = utf8(words)
    return _hash_spans(encoded.values, encoded.offsets[:-1], encoded.offsets[1:])


def _ids(cleaned: pl.Series, settings: TokenSettings) -> Ragged:
    if settings.toktok or settings.stem or settings.stop_words != "keep":
        words, offsets = spelled_tokens(cleaned, settings)
        return Ragged(word_ids(words), offsets)
    data, bounds, offsets = _split(cleaned, settings)
    return Ragged(_hash_spans(data, bounds[:-1:2], bounds[1::2]), offsets)


def _own_words(cleaned: pl.Series, settings: TokenSettings) -> tuple[pl.Series, Ints]:
    data, bounds, offsets = _split(cleaned, settings)
    tokens_and_gaps = pa.LargeStringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data)
    )
    return pl.Series(tokens_and_gaps).gather_every(2), offsets


def _toktok_words(cleaned: pl.Series, settings: TokenSettings) -> tuple[pl.Series, Ints]:
    from nltk.tokenize import ToktokTokenizer

    tokenize = ToktokTokenizer().tokenize
    spaced = [tokenize(text, return_str=True) for text in cleaned.str.to_lowercase()]
    token = r"\S+" if settings.punctuation else r"\S*[\w\p{So}]\S*"
    rows = pl.Series(spaced, dtype=pl.String).str.extract_all(token)
    return rows.explode(empty_as_null=False), offsets_of(rows.list.len().to_numpy())


def _split(cleaned: pl.Series, settings: TokenSettings) -> tuple[Ints, Ints, Ints]:
    text = utf8(cleaned.str.to_lowercase())
    bounds, offsets = _find_tokens(
        text.values, text.offsets, character_kinds(), settings.punctuation
    )
    return text.values, bounds, offsets


@compiled
def _find_tokens(data: Ints, rows: Ints, kinds: Ints, punctuation: bool) -> tuple[Ints, Ints]:
    """Each token's first byte and end in turn, closed by the end of the data; and row offsets."""
    bounds = np.empty(2 * len(data) + 1, np.int64)
    offsets = np.zeros(len(rows), np.int64)
    count = 0
    for row in range(len(rows) - 1):
        at, end = rows[row], rows[row + 1]
        while at < end:
            start = at
            kind, at = character_at(data, at, kinds)
            if kind == SPACE or (kind == PUNCTUATION and not punctuation):
                continue
            while kind == LETTER and at < end:
                # An apostrophe between letters belongs to the word: "don't".
                inner_apostrophe = data[at] == _APOSTROPHE and at + 1 < end
                kind, after = character_at(data, at + inner_apostrophe, kinds)
                if kind == LETTER:
                    at = after
            bounds[2 * count], bounds[2 * count + 1] = start, at
            count += 1
        offsets[row + 1] = count
    bounds[2 * count] = len(data)
    return bounds[: 2 * count + 1], offsets


@compiled
def _hash_spans(data: Ints, starts: Ints, ends: Ints) -> Ints:
    ids = np.empty(len(starts), np.uint32)
    for index in range(len(starts)):
        state = extend_hash(HASH_START, data, starts[index], ends[index])
        ids[index] = state ^ (state >> np.uint64(32))
    return ids


@cache
def _stop_words(which: str) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return sorted(ENGLISH_STOP_WORDS if which == "drop-all" else ENGLISH_STOP_WORDS - _NEGATIONS)


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return str(_stemmer().stem(word))


@cache
def _stemmer() -> Any:
    from nltk.stem import PorterStemmer

    return PorterStemmer()
