"""Signs of a bad export that show without reading a word: blanks, copies and cuts."""

import polars as pl

from sentiflow.corpus.measurement import CUT_OFF_ADVICE, Measurement, share, surely_at_least
from sentiflow.corpus.sampling import sample

SOMETHING_SAID = r"[\p{L}\p{So}]"

# Reviews are often exported twice, once for each variant of a product.
_ORDINARY_DELIVERIES = 2
# Many people write "Love it" unprompted, so such phrases may fill a good part of a batch.
_STOCK_PHRASE_BYTES = 20
_STOCK_PHRASE_SHARE = 0.25
_HARMLESS_COPIES = 10

_SAMPLE = 3_000
_FINISHED = r"""(?:[^.][.]|[!?。！？)\d\p{So}])["'”’]?\s*$"""
_ELLIPSIS = r"(?i)(?:\.\.\.|…)\W*(?:(?:read |see |show )?more\W*)?$"
_VARIED_ENDINGS = 10
# A text in a script without spaces has no count of words.
_WORDS = pl.col("text").str.count_matches(r"\S+").replace(1, None)


def empty_texts(batch: pl.DataFrame, blank: pl.DataFrame) -> Measurement:
    wordless = batch.filter(~pl.col("text").str.contains(SOMETHING_SAID))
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
    stock = int(repeats.filter(is_stock)["extra"].sum())
    allowed = int(_STOCK_PHRASE_SHARE * len(batch))
    padding = repeats if stock > allowed else repeats.filter(~is_stock)
    excess = int(repeats["extra"].sum()) - min(stock, allowed)
    return Measurement(
        "copies",
        value=excess / len(batch) if excess > _HARMLESS_COPIES else 0.0,
        limit=0.1,
        figures=f"{excess:,} of {len(batch):,} rows are copies beyond ordinary repeats, "
        f"made from {len(padding):,} of its texts.",
        advice="The file looks padded: remove the copies, or ask for the original export.",
        suspects=padding,
    )


def cut_off(batch: pl.DataFrame, earlier: pl.DataFrame) -> Measurement:
    """Many texts trail off, or stop unfinished at one length far more often than at the next."""
    texts, before, text = sample(batch, _SAMPLE), sample(earlier, _SAMPLE), pl.col("text")
    # Spans of several lengths, for a space trimmed after the cut or a character that it split.
    units = [("characters", text.str.len_chars(), 2), ("bytes", text.str.len_bytes(), 3)]
    if not before.is_empty():  # with nothing to compare, one count of words may be their nature
        units.append(("words", _WORDS, 1))
    trailing = text.str.contains(_ELLIPSIS)
    found = [_cut(texts, trailing, share(before, trailing), "trail off in an ellipsis")]
    for unit, length, span in units:
        unfinished = pl.when(~text.str.contains(_FINISHED)).then(length)
        cap = texts.select(unfinished.drop_nulls().mode().max()).item() or 0
        shorter, at_cap, longer = (
            unfinished.is_between(end - span + 1, end) for end in (cap - span, cap, cap + span)
        )
        usual = max(share(before, at_cap), share(texts, shorter), share(texts, longer))
        found.append(_cut(texts, at_cap, usual, f"stop unfinished at {cap:,} {unit}"))
    return max(found, key=lambda each: each.value)


def _cut(texts: pl.DataFrame, sign: pl.Expr, usual: float, symptom: str) -> Measurement:
    cut = texts.filter(sign)
    # Texts from a template are alike in length too, but they end in the same few ways.
    endings = cut["text"].str.replace(_ELLIPSIS, "").str.tail(3).n_unique()
    return Measurement(
        "cut_off",
        value=surely_at_least(len(cut), len(texts)) - usual if endings >= _VARIED_ENDINGS else 0.0,
        limit=0.25,
        figures=f"{len(cut) / len(texts):.0%} of the texts {symptom}.",
        advice=CUT_OFF_ADVICE,
        suspects=cut,
    )
