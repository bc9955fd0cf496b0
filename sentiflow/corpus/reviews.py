"""A labelled file as reviews: every row is either kept or set aside with a reason."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sentiflow.corpus.columns import find_label_column, find_text_column, name_key
from sentiflow.corpus.labels import normalise_labels
from sentiflow.corpus.limits import MAX_CLASSES, MAX_TEXT_CHARACTERS
from sentiflow.corpus.reading import Table, read_table
from sentiflow.corpus.sheets import has_sheet_headings, task_column, tasks
from sentiflow.errors import SentiflowError

FIELD_PREFIX = "field:"

_SET_ASIDE_COLUMNS = ("file", "line", "reason", "text", "label")


@dataclass(frozen=True)
class Reviews:
    rows: pl.DataFrame
    """text, label, file, line, given_side, and each other source column as `field:<name>`."""
    set_aside: pl.DataFrame
    """file, line, reason, text, label."""
    text_column: str
    label_column: str

    @property
    def read(self) -> int:
        return self.rows.height + self.set_aside.height


def read_reviews(
    path: Path,
    *,
    text: str | None = None,
    label: str | None = None,
    remembered: tuple[str | None, str | None] = (None, None),
) -> Reviews:
    """Read a labelled file, folder or archive.

    `text` and `label` are the user's choice of columns, by name or position. `remembered` holds
    the names chosen for earlier files.
    """
    table = read_table(path)
    try:
        if table.cells.is_empty():
            raise SentiflowError(_why_empty(table))
        if has_sheet_headings(table.cells.columns):
            remembered = "text", "label"
        text_column = find_text_column(table.cells, option=text, remembered=remembered[0])
        label_column = find_label_column(
            table.cells, text_column, option=label, remembered=remembered[1]
        )
        reviews = _sort_out(table, text_column, label_column)
        _check_class_count(reviews)
    except SentiflowError as error:
        raise SentiflowError(f"{path.name}: {error}") from error
    return reviews


def field_named(columns: list[str], name: str) -> str | None:
    """Where rows keep the column that the user's file calls so."""
    wanted = name_key(FIELD_PREFIX + name)
    return next((column for column in columns if name_key(column) == wanted), None)


def check_field(columns: list[str], name: str | None, owner: str) -> None:
    if name and not field_named(columns, name):
        fields = [column for column in columns if column.startswith(FIELD_PREFIX)]
        others = ", ".join(dict.fromkeys(field.removeprefix(FIELD_PREFIX) for field in fields))
        raise SentiflowError(
            f"{owner} has no column {name!r}; besides text and label it has {others or 'none'}"
        )


def _sort_out(table: Table, text: str, label: str) -> Reviews:
    fields = table.cells.drop(text, label)
    task = task_column(fields.columns)
    rows = pl.DataFrame(
        [
            table.cells[text].rename("text"),
            normalise_labels(table.cells[label]).rename("label"),
            *table.origin,
            *(
                tasks(field) if field.name == task else field.rename(FIELD_PREFIX + field.name)
                for field in fields
            ),
        ]
    )
    reason = rows.select(_reason_to_set_aside()).to_series()
    unusable = rows.with_columns(reason=reason).filter(reason.is_not_null())
    unreadable = table.unreadable.with_columns(label=pl.lit(None, pl.String))
    set_aside = pl.concat(part.select(_SET_ASIDE_COLUMNS) for part in (unusable, unreadable))
    return Reviews(rows.filter(reason.is_null()), set_aside.sort("file", "line"), text, label)


def _reason_to_set_aside() -> pl.Expr:
    text = pl.col("text")
    is_last = pl.col("file").is_last_distinct()
    return (
        pl.when(~text.str.contains(r"[^\s\p{Cc}\p{Cf}]"))
        .then(pl.lit("blank text"))
        .when(pl.col("label").is_null())
        .then(pl.lit("no label"))
        .when(is_last & text.str.contains(r"(?i)^\s*(?:grand )?totals?:?\s*$"))
        .then(pl.lit("total row"))
        .when(text.str.len_chars() > MAX_TEXT_CHARACTERS)
        .then(pl.lit(f"text longer than {MAX_TEXT_CHARACTERS:,} characters"))
    )


def _why_empty(table: Table) -> str:
    if table.unreadable.is_empty():
        return "It has no rows."
    first = table.unreadable.row(0, named=True)
    return f"No row could be read. Line {first['line']}: {first['reason']}."


def _check_class_count(reviews: Reviews) -> None:
    count = reviews.rows["label"].n_unique()
    if count > MAX_CLASSES:
        raise SentiflowError(
            f"The column {reviews.label_column!r} has {count:,} different labels, and the limit "
            f"is {MAX_CLASSES}. Choose another column with --label."
        )
