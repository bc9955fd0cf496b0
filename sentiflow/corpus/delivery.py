"""What a user hands over as one batch, and how to read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from sentiflow.corpus.columns import name_key
from sentiflow.corpus.labels import label_key, normalise_labels
from sentiflow.corpus.reviews import Reviews, read_reviews
from sentiflow.errors import SentiflowError
from sentiflow.files import digest, digest_of_values, printable
from sentiflow.settings import ColumnSettings
from sentiflow.workspace import Side


@dataclass(frozen=True)
class Delivery:
    files: Sequence[tuple[Path, Side | None]]
    """Each with the side that the user gave it, if any."""
    text: str | None = None
    label: str | None = None
    renames: Mapping[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return ", ".join(printable(path.resolve().name) for path, _ in self.files)

    @property
    def options(self) -> dict[str, Any]:
        return {"text": self.text, "label": self.label, "renames": dict(self.renames)}

    def reads_like(self, options: Mapping[str, Any], columns: Mapping[str, str]) -> bool:
        """Whether no option asks for another reading than an earlier one, of the same file."""
        return all(
            not asked
            or asked == options[role]
            or (role in columns and name_key(asked) == name_key(columns[role]))
            for role, asked in self.options.items()
        )

    @cached_property
    def digest(self) -> str:
        try:
            parts = [(digest(path), side) for path, side in self.files]
        except OSError as error:
            raise SentiflowError(f"cannot read {error.filename}: {error.strerror}") from error
        return digest_of_values(parts)

    def read(self, remembered: ColumnSettings) -> Reviews:
        parts: list[Reviews] = []
        for path, side in self.files:
            part = read_reviews(
                path,
                text=self.text,
                label=self.label,
                remembered=(remembered.text, remembered.label),
            )
            # A file's own test rows never become training rows by being passed as DATA.
            given = pl.col("given_side").fill_null("train") if side == "train" else pl.lit(side)
            rows = part.rows.with_columns(given_side=given) if side else part.rows
            parts.append(replace(part, rows=rows))
        rows = pl.concat([part.rows for part in parts], how="diagonal")
        labels = normalise_labels(self._renamed(rows["label"]))
        set_aside = pl.concat(part.set_aside for part in parts)
        return replace(parts[0], rows=rows.with_columns(label=labels), set_aside=set_aside)

    def _renamed(self, labels: pl.Series) -> pl.Series:
        renames = {label_key(old): new for old, new in self.renames.items()}
        return labels.replace({old: renames.get(label_key(old), old) for old in labels.unique()})


def deliveries_of(
    data: Sequence[Path], validation: Path | None, test: Path | None, how: Delivery
) -> list[Delivery]:
    """A batch per file; but given splits come as one, so that leaks between them are seen."""
    given: list[tuple[Path | None, Side]] = [(validation, "validation"), (test, "test")]
    held_out: list[tuple[Path, Side | None]] = [(path, side) for path, side in given if path]
    if held_out:
        return [replace(how, files=[*((path, "train") for path in data), *held_out])]
    return [replace(how, files=[(path, None)]) for path in data]
