"""Signs of a bad export that show without reading a word: blanks, copies and a cap on length."""

import polars as pl

from sentiflow.corpus.measurement import Measurement, sample, surely_at_least

_SOMETHING_SAID = r"[\p{L}\p{So}]"

# Reviews are often exported twice, once for each variant of a product.
_ORDINARY_DELIVERIES = 2
# Many people write "Love it" unprompted, so such phrases may fill a good part of a batch.
_STOCK_PHRASE_BYTES = 20
_STOCK_PHRASE_SHARE = 0.25
_HARMLESS_COPIES = 10

_SAMPLE = 3_000
_FINISHED = r"""(?:[^.][.]|[!?。！？)\d\p{So}])["'”’]?\s*$"""
_ELLIPSIS = r"(?:\.\.\.|…)\s*$"
_CAPS = {
    "characters": (pl.col("text").str.len_chars(), 1),  # a cut after a space may be trimmed
    "bytes": (pl.col("text").str.len_bytes(), 2),  # and a cut within a character dropped
}
_VARIED_ENDINGS = 10


def empty_texts(batch: pl.DataFrame, blank: pl.DataFrame) -> Measurement:
    wordless = batch.filter(~pl.col("text").str.contains(_SOMETHING_SAID))
    empty, rows = len(blank) + len(wordless), len(batch) + len(blank)
    return Measurement(
        "empty_texts",
        value=empty / max(rows, 1),
        limit=0.5,
        figures=f"{empty:,} of {rows:,} texts are empty or have no words.",
        advice="Export the file again, or name the column that holds the reviews with --text.",
        suspects=wordless if blank.is_empty() else blank,
    )


def copies(batch: pl.DataFrame) -> Measurement:
    repeats = (
        batch.with_columns(extra=pl.len().over("repeat_key").cast(pl.Int64) - _ORDINARY_DELIVERIES)
        .filter(pl.col("repeat_key").is_first_distinct(), pl.col("extra") > 0)
        .sort("extra", descending=True, maintain_order=True)
    )
    is_stock = pl.col("text").str.len_bytes() <= _STOCK_PHRASE_BYTES
    stock = repeats.filter(is_stock)["extra"].sum()
    allowed = int(_STOCK_PHRASE_SHARE * len(batch))
    padding = repeats if stock > allowed else repeats.filter(~is_stock)
    excess = int(repeats["extra"].sum() - min(stock, allowed))
    return Measurement(
        "copies",
        value=excess / len(batch) if excess > _HARMLESS_COPIES else 0.0,
        limit=0.1,
        figures=f"{excess:,} of {len(batch):,} rows are copies beyond ordinary repeats, "
        f"made from {len(padding):,} texts.",
        advice="The file looks padded: remove the copies, or ask for the original export.",
        suspects=padding,
    )


def length_cap(batch: pl.DataFrame, earlier: pl.DataFrame) -> Measurement:
    """A field that is too short leaves many texts unfinished at the same, greatest length."""
    texts = sample(batch, _SAMPLE)
    before = texts.clear() if earlier.is_empty() else sample(earlier, _SAMPLE)
    return max((_cap(texts, before, unit) for unit in _CAPS), key=lambda each: each.value)


def _cap(texts: pl.DataFrame, before: pl.DataFrame, unit: str) -> Measurement:
    length, slack = _CAPS[unit]
    cap = texts.select(length.quantile(0.95, "higher").cast(pl.Int64)).item()
    at_cap = length.is_between(cap - slack, cap) & ~pl.col("text").str.contains(_FINISHED)
    cut = texts.filter(at_cap)
    # Texts from a template are alike in length too, but they end in the same few ways.
    endings = cut["text"].str.replace(_ELLIPSIS, "").str.tail(3).n_unique()
    usual = len(before.filter(at_cap)) / max(len(before), 1)
    share = surely_at_least(len(cut), len(texts)) - usual
    return Measurement(
        "length_cap",
        value=share if endings >= _VARIED_ENDINGS else 0.0,
        limit=0.25,
        figures=f"{len(cut) / len(texts):.0%} of the texts stop unfinished at {cap:,} {unit}.",
        advice="They look cut off: export the file again with the full texts.",
        suspects=cut,
    )
