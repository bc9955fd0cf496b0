"""Texts in every form that a model may want, each computed once and only when asked for."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import polars as pl

from sentiflow.arrays import Ints, Ragged
from sentiflow.settings import TokenSettings
from sentiflow.text.cleaning import clean
from sentiflow.text.ngrams import ngram_buckets
from sentiflow.text.tokens import token_ids


@dataclass
class Documents:
    cleaned: pl.Series
    token_settings: TokenSettings
    longest_ngram: int
    cache: Path | None = None
    """A disposable folder in which a model may keep costly work on these texts."""
    known_tokens: Ragged | None = field(default=None, repr=False)
    known_ngrams: Ragged | None = field(default=None, repr=False)

    @classmethod
    def from_raw(cls, texts: pl.Series, token_settings: TokenSettings, longest_ngram: int) -> Self:
        return cls(clean(texts), token_settings, longest_ngram)

    def __len__(self) -> int:
        return len(self.cleaned)

    @property
    def tokens(self) -> Ragged:
        if self.known_tokens is None:
            self.known_tokens = token_ids(self.cleaned, self.token_settings)
        return self.known_tokens

    @property
    def ngrams(self) -> Ragged:
        if self.known_ngrams is None:
            self.known_ngrams = ngram_buckets(self.tokens, self.longest_ngram)
        return self.known_ngrams

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            cleaned=self.cleaned.gather(rows),
            known_tokens=None if self.known_tokens is None else self.known_tokens.take(rows),
            known_ngrams=None if self.known_ngrams is None else self.known_ngrams.take(rows),
        )

    def tokenized_by(self, settings: TokenSettings | None) -> Self:
        """These texts under a candidate's own token settings, if it has any."""
        if settings in (None, self.token_settings):
            return self
        return replace(self, token_settings=settings, known_tokens=None, known_ngrams=None)

    def __add__(self, other: Self) -> Self:
        return replace(
            self,
            cleaned=pl.concat([self.cleaned, other.cleaned]),
            known_tokens=_joined(self.known_tokens, other.known_tokens),
            known_ngrams=_joined(self.known_ngrams, other.known_ngrams),
        )


def _joined(first: Ragged | None, second: Ragged | None) -> Ragged | None:
    return None if first is None or second is None else Ragged.concat([first, second])
