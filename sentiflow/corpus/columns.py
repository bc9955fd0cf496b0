"""Which column holds the texts, and which the labels."""

import re
from collections.abc import Sequence

import polars as pl

from sentiflow.corpus.labels import SENTIMENT_WORDS, label_key
from sentiflow.corpus.limits import MAX_CLASSES
from sentiflow.errors import SentiflowError

TEXT_NAMES = frozenset(
    {"text", "review", "comment", "content", "body", "sentence", "tweet", "message", "phrase"}
    | {"texte", "texto", "avis", "commentaire", "comentario", "kommentar", "评论", "文本", "текст"}
)
LABEL_NAMES = frozenset({"label", "sentiment", "polarity", "etiqueta", "标签"})
# A column so named is the label only where nothing is named more plainly.
VERDICT_NAMES = frozenset(
    {"rating", "star", "score", "overall", "feedback", "liked", "recommended", "sterne", "评分"}
    | {"class", "target"}
)

_SAMPLE_ROWS = 5_000
_POSITIONAL_NAME = re.compile(r"column_\d+")
# Ids, links, dates and numbers: printable ASCII without a space, and more than just a word.
_CODE = r"^(?:[!-~]*[0-9/_@][!-~]*|[\d\W]*)$"


def positional_name(position: int) -> str:
    """The name of a column that has none, counting from 1."""
    return f"column_{position}"


def name_key(name: str) -> str:
    """What all spellings of one column name have in common."""
    return re.sub(r"[\s_]+", "", name).casefold()


def name_words(name: str) -> list[str]:
    """`test1326itemPOLARITY.csv` is test, item, polarity and csv."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_named(name: str, names: frozenset[str]) -> bool:
    """Whether the name ends in one of these words, as `reviewText` and `Stars (of 5)` do."""
    words = name_words(name.partition("(")[0])
    return bool(words) and not names.isdisjoint({words[-1], words[-1].removesuffix("s")})


def find_text_column(
    cells: pl.DataFrame, *, option: str | None = None, remembered: str | None = None
) -> str:
    """The column that the user named, now or earlier, or else the one that holds prose."""
    if chosen := _chosen(cells.columns, "--text", option, remembered):
        return chosen
    if cells.width == 1:
        return cells.columns[0]
    lengths = {column.name: _prose_length(column) for column in _sample(cells)}
    prose = [name for name, length in lengths.items() if length]
    named = [name for name in cells.columns if is_named(name, TEXT_NAMES)]
    # A named column wins even when it is blank throughout: its neighbour is no substitute.
    candidates = named or prose
    longest = max((lengths[name] for name in candidates), default=0.0)
    plausible = [name for name in candidates if lengths[name] >= longest / 2]
    return _only(plausible, "text", cells.columns)


def find_label_column(
    cells: pl.DataFrame, text: str, *, option: str | None = None, remembered: str | None = None
) -> str:
    """The column that the user named, now or earlier, or else the one that holds classes."""
    if chosen := _chosen(cells.columns, "--label", option, remembered):
        if chosen == text:
            raise SentiflowError(f"The column {text!r} cannot be both the text and the label.")
        return chosen
    sample = _sample(cells.drop(text))
    classes = {column.name: _classes(column) for column in sample}
    few = [name for name, values in classes.items() if 0 < len(values) <= MAX_CLASSES]
    named = [name for name in classes if is_named(name, LABEL_NAMES)]
    verdicts = [
        name for name in few if is_named(name, VERDICT_NAMES) or classes[name] <= SENTIMENT_WORDS
    ]
    repeating = [name for name in few if 1 < len(classes[name]) < sample.height]
    plausible = [name for name in named if name in few] or named or verdicts or repeating or few
    return _only(plausible, "label", cells.columns)


def _chosen(
    names: Sequence[str], flag: str, option: str | None, remembered: str | None
) -> str | None:
    by_key = {name_key(name): name for name in reversed(names)}
    if option is None:
        # The second column of one headerless file says nothing about that of the next.
        if remembered is None or _POSITIONAL_NAME.fullmatch(remembered):
            return None
        return remembered if remembered in names else by_key.get(name_key(remembered))
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    found = option if option in names else (by_position | by_key).get(name_key(option))
    if found is None:
        raise SentiflowError(f"{flag} {option!r} is not a column. The columns: {_listed(names)}.")
    return found


def _sample(cells: pl.DataFrame) -> pl.DataFrame:
    """Rows from all over the table, which may be sorted by label."""
    if cells.height <= _SAMPLE_ROWS:
        return cells
    return cells.sample(_SAMPLE_ROWS, seed=0)


def _prose_length(column: pl.Series) -> float:
    """The mean length of the column's distinct values, leaving out codes and label words."""
    values = column.str.strip_chars().unique()
    prose = values.filter(
        ~values.str.contains(_CODE) & ~values.str.to_lowercase().is_in(list(SENTIMENT_WORDS))
    )
    return float(prose.str.len_bytes().sum()) / max(len(values), 1)


def _classes(column: pl.Series) -> set[str]:
    return {label_key(value) for value in column.drop_nulls().unique()} - {""}


def _only(plausible: Sequence[str], role: str, names: Sequence[str]) -> str:
    if len(plausible) == 1:
        return plausible[0]
    if plausible:
        raise SentiflowError(
            f"The {role} column could be {_listed(plausible, ' or ')}. Choose with --{role}."
        )
    raise SentiflowError(
        f"Found no {role} column among {_listed(names)}. If there is one, name it with --{role}."
    )


def _listed(names: Sequence[str], separator: str = ", ") -> str:
    return separator.join(repr(name) for name in names)
