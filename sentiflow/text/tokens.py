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
    hash_byte,
    utf8,
)

# For checks and reports, which must not depend on how the models are set up.
ALL_TOKENS = TokenSettings(punctuation=True, stop_words="keep", stem=False)
WORDS = TokenSettings(punctuation=False, stop_words="keep", stem=False)

_NEGATIONS = {"cannot", "neither", "never", "no", "nobody", "none", "nor", "not", "nothing"}
_APOSTROPHE, _SPACE = ord("'"), ord(" ")
_ROWS_AT_ONCE = 5_000


def token_ids(cleaned: pl.Series, settings: TokenSettings) -> Ragged:
    starts = range(0, max(len(cleaned), 1), _ROWS_AT_ONCE)
    return Ragged.concat([_ids(cleaned.slice(at, _ROWS_AT_ONCE), settings) for at in starts])


def spelled_tokens(cleaned: pl.Series, settings: TokenSettings) -> tuple[pl.Series, Ints]:
    """Every token as a string, and the offset at which each text's tokens start."""
    words, offsets = (_toktok_words if settings.toktok else _own_words)(cleaned, settings)
    if settings.stop_words != "keep":
        kept = ~words.is_in(stop_words(settings.stop_words))
        words, offsets = words.filter(kept), offsets_of(kept.to_numpy())[offsets]
    if settings.stem:
        distinct = words.unique()
        stems = pl.Series([_stem(word) for word in distinct], dtype=pl.String)
        words = words.replace_strict(distinct, stems)
    return words, offsets


def word_ids(words: pl.Series) -> Ints:
    encoded = utf8(words)
    return _hash_words(encoded.values, encoded.offsets)


def _ids(cleaned: pl.Series, settings: TokenSettings) -> Ragged:
    if settings.toktok or settings.stem or settings.stop_words != "keep":
        words, offsets = spelled_tokens(cleaned, settings)
        return Ragged(word_ids(words), offsets)
    text = utf8(cleaned.str.to_lowercase())
    ids, _, offsets = _scan(
        text.values, text.offsets, character_kinds(), settings.punctuation, False
    )
    return Ragged(ids, offsets)


def _own_words(cleaned: pl.Series, settings: TokenSettings) -> tuple[pl.Series, Ints]:
    text = utf8(cleaned.str.to_lowercase())
    _, bounds, offsets = _scan(
        text.values, text.offsets, character_kinds(), settings.punctuation, True
    )
    tokens_and_gaps = pa.LargeStringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(text.values)
    )
    return pl.Series(tokens_and_gaps).gather_every(2), offsets


def _toktok_words(cleaned: pl.Series, settings: TokenSettings) -> tuple[pl.Series, Ints]:
    from nltk.tokenize import ToktokTokenizer

    tokenize = ToktokTokenizer().tokenize
    spaced = [tokenize(text, return_str=True) for text in cleaned.str.to_lowercase()]
    token = r"\S+" if settings.punctuation else r"\S*[\w\p{So}]\S*"
    rows = pl.Series(spaced, dtype=pl.String).str.extract_all(token)
    return rows.explode(empty_as_null=False), offsets_of(rows.list.len().to_numpy())


@compiled
def _scan(
    data: Ints, rows: Ints, kinds: Ints, punctuation: bool, locate: bool
) -> tuple[Ints, Ints, Ints]:
    """Token ids, bounds and row offsets, in one pass.

    With `locate`, bounds are each token's first byte and end in turn, then the end of the data.
    """
    ids = np.empty(len(data), np.uint32)
    bounds = np.empty(2 * len(data) * locate + 1, np.int64)
    offsets = np.zeros(len(rows), np.int64)
    count = 0
    for row in range(len(rows) - 1):
        at, end = rows[row], rows[row + 1]
        while at < end:
            start, state = at, HASH_START
            while at < end and data[at] < 0x80 and kinds[data[at]] == LETTER:
                state, at = hash_byte(state, data[at]), at + 1
            # Most tokens are ASCII letters up to a space, and are done.
            if at == start or (at < end and data[at] != _SPACE):
                kind, after = _token_at(data, at, end, kinds, at > start)
                state, at = extend_hash(state, data, at, after), after
                if kind == SPACE or (kind == PUNCTUATION and not punctuation):
                    continue
            ids[count] = _id(state)
            if locate:
                bounds[2 * count], bounds[2 * count + 1] = start, at
            count += 1
            at += at < end and data[at] == _SPACE
        offsets[row + 1] = count
    bounds[2 * count * locate] = len(data)
    return ids[:count], bounds[: 2 * count * locate + 1], offsets


@compiled
def _token_at(data: Ints, at: int, end: int, kinds: Ints, in_word: bool) -> tuple[int, int]:
    """The kind and the end of the token that starts at a byte or, `in_word`, goes on there."""
    token = LETTER
    if not in_word:
        token, at = character_at(data, at, kinds)
    while token == LETTER and at < end:
        # An apostrophe between letters belongs to the word: "don't".
        inner_apostrophe = data[at] == _APOSTROPHE and at + 1 < end
        kind, after = character_at(data, at + inner_apostrophe, kinds)
        if kind != LETTER:
            break
        at = after
    return token, at


@compiled
def _hash_words(data: Ints, offsets: Ints) -> Ints:
    ids = np.empty(len(offsets) - 1, np.uint32)
    for word in range(len(ids)):
        ids[word] = _id(extend_hash(HASH_START, data, offsets[word], offsets[word + 1]))
    return ids


@compiled
def _id(state: np.uint64) -> np.uint32:
    return np.uint32(state ^ (state >> np.uint64(32)))


@cache
def stop_words(which: str) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return sorted(ENGLISH_STOP_WORDS if which == "drop-all" else ENGLISH_STOP_WORDS - _NEGATIONS)


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return str(_stemmer().stem(word))


@cache
def _stemmer() -> Any:
    from nltk.stem import PorterStemmer

    return PorterStemmer()
