"""Labels keep the user's names, but two spellings of one name are one class."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import polars as pl

from sentiflow.arrays import Ints
from sentiflow.errors import SentiflowError

SENTIMENTS = ("negative", "neutral", "positive")
# Only for telling labels from headers and other columns: no meaning is ever read into them.
SENTIMENT_WORDS = frozenset(
    {*SENTIMENTS, "neg", "neu", "pos", "mixed", "negativ", "positiv", "négatif", "neutre"}
    | {"positif", "negativo", "neutro", "positivo", "好评", "中评", "差评", "正面", "负面"}
)

_NUMBER = re.compile(r"[+-]?[0-9]{1,15}(?:[.,][0-9]{1,20})?(?:[eE][+-][0-9]{1,2})?")
_INVISIBLE = re.compile("[\0\u200b\u200e\u200f\ufeff]")
# What spreadsheets, databases and data frames write where there is no value.
_MISSING = frozenset(
    {"n/a", "nan", "<na>", "null", "\\n", "?", "#n/a", "#div/0!", "#name?", "#ref!", "#value!"}
)


def label_number(label: str) -> float | None:
    """The value of a label that is a number."""
    plain = unicodedata.normalize("NFKC", label).strip().replace("−", "-").removeprefix("'")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def tidy_label(label: str) -> str:
    """The label without spare spaces, and with numbers spelled one way. Empty if there is none."""
    visible = _INVISIBLE.sub("", label)
    if (number := label_number(visible)) is not None:
        return str(int(number) if number.is_integer() else number)
    tidy = " ".join(unicodedata.normalize("NFC", visible).split())
    return "" if tidy == "NA" or tidy.casefold() in _MISSING else tidy


def label_key(label: str) -> str:
    """What all spellings of one class have in common."""
    key = unicodedata.normalize("NFKC", tidy_label(label)).casefold()
    return key.removesuffix(".") or key


def normalise_labels(labels: pl.Series, known: Sequence[str] = ()) -> pl.Series:
    """Spell each class as it is already known, or else as most rows do. Null where unlabelled."""
    counts = labels.rename("label").to_frame().drop_nulls().group_by("label", maintain_order=True)
    typed = counts.len().sort("len", descending=True, maintain_order=True)["label"].to_list()
    spellings: dict[str, str | None] = {"": None} | {label_key(label): label for label in known}
    renamed = [spellings.setdefault(label_key(label), tidy_label(label)) for label in typed]
    return labels.replace_strict(typed, renamed, default=None, return_dtype=pl.String)


def order_labels(labels: Iterable[str]) -> list[str]:
    """The distinct labels: numbers by value, then names alphabetically."""

    def rank(label: str) -> tuple[bool, float, str, str]:
        number = label_number(label)
        return number is None, number or 0.0, label.casefold(), label

    return sorted(set(labels), key=rank)


def class_indices(labels: pl.Series, classes: Sequence[str]) -> Ints:
    return labels.cast(pl.Enum(classes)).to_physical().to_numpy()


def stars_to_sentiment(labels: pl.Series, negative_up_to: float, positive_from: float) -> pl.Series:
    """Map star ratings to negative, neutral and positive. Labels so named pass through."""

    def sentiment(label: str) -> str:
        if label_key(label) in SENTIMENTS:
            return label_key(label)
        stars = label_number(label)
        if stars is None:
            raise SentiflowError(
                f"Cannot map the label {label!r} to a sentiment: "
                "it is neither a number of stars nor negative, neutral or positive."
            )
        if stars <= negative_up_to:
            return "negative"
        return "positive" if stars >= positive_from else "neutral"

    typed = labels.drop_nulls().unique(maintain_order=True).to_list()
    mapped = [sentiment(label) for label in typed]
    return labels.replace_strict(typed, mapped, default=None, return_dtype=pl.String)
