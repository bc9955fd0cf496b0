"""Signs that show in a batch's words: another language, and texts that stop in mid-sentence."""

import numpy as np
import polars as pl

from sentiflow.corpus.measurement import (
    CUT_OFF_ADVICE,
    Measurement,
    share,
    surely_at_least,
)
from sentiflow.corpus.sampling import sample
from sentiflow.text.cleaning import clean
from sentiflow.text.tokens import ALL_TOKENS, spelled_tokens

_SAMPLE = 2_000
_LAST_CHARACTERS = 1_000
_NOT_PROSE = r"https?://\S+|[@#]\w+"
_IS_WORD = pl.col("token").str.contains(r"\p{L}")

# Rarer words include names and quotations, which every language shares.
_EVERYDAY_WORDS = 1_000
_ENOUGH_WORDS = 4
_FAMILIAR_SHARE = 0.3

_ENOUGH_SIGHTINGS = 5
_RARELY = 0.05


def measure(batch: pl.DataFrame, learnable: pl.DataFrame) -> list[Measurement]:
    batch = sample(batch, _SAMPLE)
    new, old = _tokens(batch), _tokens(sample(learnable, _SAMPLE))
    words = (
        old.with_columns(closes=~_IS_WORD.shift(-1).over("row").fill_null(False))
        .filter(_IS_WORD)
        .group_by("token")
        .agg(pl.len(), pl.col("closes").mean())
        .sort("len", "token", descending=True)
    )
    return [_language(batch, new, old, words), _broken_endings(batch, new, old, words)]


def _tokens(rows: pl.DataFrame) -> pl.DataFrame:
    prose = clean(rows["text"].str.tail(_LAST_CHARACTERS)).str.replace_all(_NOT_PROSE, "")
    tokens, offsets = spelled_tokens(prose, ALL_TOKENS)
    return pl.DataFrame({"row": np.repeat(np.arange(len(rows)), np.diff(offsets)), "token": tokens})


def _language(
    batch: pl.DataFrame, new: pl.DataFrame, old: pl.DataFrame, words: pl.DataFrame
) -> Measurement:
    everyday = words["token"].head(_EVERYDAY_WORDS)
    # The fewer words are known so far, the fewer any text can be expected to use.
    expected = _FAMILIAR_SHARE * (len(everyday) / _EVERYDAY_WORDS) ** 0.5

    def verdicts(tokens: pl.DataFrame) -> pl.DataFrame:
        familiar = pl.col("token").is_in(everyday.implode()).mean()
        by_row = tokens.filter(_IS_WORD).group_by("row", maintain_order=True)
        return by_row.agg(pl.len(), odd=familiar < expected).filter(pl.col("len") >= _ENOUGH_WORDS)

    return _compare(
        "language",
        batch,
        verdicts(new),
        verdicts(old),
        limit=0.35,
        symptom="use hardly any of the everyday words seen so far",
        advice="They look like another language: give each language a workspace of its own.",
    )


def _broken_endings(
    batch: pl.DataFrame, new: pl.DataFrame, old: pl.DataFrame, words: pl.DataFrame
) -> Measurement:
    """Whole texts, even without a full stop, do not end in "the" or in "disappoi"."""
    leading_on = words.filter(pl.col("len") >= _ENOUGH_SIGHTINGS, pl.col("closes") < _RARELY)
    beginnings = {word[:end] for word in words["token"] for end in range(1, len(word))}
    fragments = beginnings - set(words["token"])
    broken = _IS_WORD & pl.col("token").is_in([*leading_on["token"], *fragments])

    def verdicts(tokens: pl.DataFrame) -> pl.DataFrame:
        return tokens.filter(pl.col("row").is_last_distinct()).select("row", odd=broken)

    return _compare(
        "broken_endings",
        batch,
        verdicts(new),
        verdicts(old),
        limit=0.25,
        symptom="stop in the middle of a word or phrase",
        advice=CUT_OFF_ADVICE,
    )


def _compare(
    name: str,
    batch: pl.DataFrame,
    new: pl.DataFrame,
    old: pl.DataFrame,
    *,
    limit: float,
    symptom: str,
    advice: str,
) -> Measurement:
    """How much more of the batch than of the earlier texts is `odd`."""
    odd = new.filter("odd")["row"]
    now, usual = (share(rows, pl.col("odd")) for rows in (new, old))
    figures = f"{now:.0%} of the texts {symptom}, against {usual:.0%} of the earlier ones."
    excess = surely_at_least(len(odd), len(new)) - usual
    return Measurement(name, excess, limit, figures, advice, batch[odd])
