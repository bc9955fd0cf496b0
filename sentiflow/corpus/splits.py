"""Deal a batch's rows to train, validation and test, so that nothing related spans two sides.

A unit is what moves as one: a group if the row has one, or else a text with its repeats.
"""

import numpy as np
import polars as pl

from sentiflow.arrays import Bools, Ints
from sentiflow.corpus.reviews import FIELD_PREFIX, field_named
from sentiflow.corpus.sheets import LABEL, TASK
from sentiflow.settings import SplitSettings
from sentiflow.text.fingerprints import text_keys
from sentiflow.workspace import SIDES

# Ordered: where rows disagree the greater side wins, so a leak leaves training and not the test.
SIDE = pl.Enum(SIDES)
PLACED = pl.Schema(
    {"unit": pl.UInt64(), "repeat_key": pl.UInt64(), "label": pl.String(), "side": SIDE}
)

_VALIDATION_RUNS = 100


def units_of(rows: pl.DataFrame, group: str | None) -> pl.Series:
    if not group or not (field := field_named(rows.columns, group)):
        return rows["repeat_key"].alias("unit")
    names = rows[field].fill_null("").str.strip_chars()
    groups = pl.Series("unit", text_keys(FIELD_PREFIX + names))
    return groups.zip_with(names != "", rows["repeat_key"])


def deal(rows: pl.DataFrame, placed: pl.DataFrame, settings: SplitSettings) -> pl.Series:
    """A side for each row, or null for a row that would join two sides."""
    given = pl.col("given_side")
    # Rows that `label-next` picked are no fair sample, so they are only ever trained on.
    picked = pl.col(TASK).eq_missing(LABEL) if TASK in rows.columns else pl.lit(False)
    unit = units_of(rows, settings.group)
    rows = rows.select("repeat_key", "label", given.cast(SIDE), unit, picked=picked)
    given_sides = set(rows["given_side"])
    units = _dealt(_units(rows, placed), placed, given_sides, settings)
    rows = rows.join(units.select("unit", "side"), on="unit", maintain_order="left")

    # Given training rows supply whichever sides were not given.
    side = pl.col("side")
    supplied = side.is_in([name for name in SIDES if name not in given_sides])
    allowed = given.is_null() | (given == side) | ((given == "train") & supplied)
    allowed &= ~pl.col("picked") | (side == "train")
    rows = rows.with_columns(side=pl.when(allowed).then(side))
    rows = _with_earlier_side(rows, placed, "repeat_key")
    side_of_text = pl.col("earlier").fill_null(side.max().over("repeat_key"))
    return rows.select(side=pl.when(side == side_of_text).then(side)).to_series()


def _with_earlier_side(rows: pl.DataFrame, placed: pl.DataFrame, key: str) -> pl.DataFrame:
    earlier = placed.select(key, earlier="side").unique(key, keep="first")
    return rows.join(earlier, on=key, how="left", maintain_order="left")


def _units(rows: pl.DataFrame, placed: pl.DataFrame) -> pl.DataFrame:
    """Each unit in file order, with its side where history or the user has settled that."""
    units = rows.group_by("unit", maintain_order=True).agg(
        pl.col("label").mode().min(),
        pl.col("given_side").max(),
        pl.col("picked").any(),
        rows=pl.len(),
    )
    given = pl.col("given_side")
    chosen = pl.when(given != "train").then(given).when("picked").then(pl.lit("train", SIDE))
    settled = pl.col("earlier").fill_null(chosen)
    # A text that came in a group keeps its side when it comes again without one.
    known = pl.concat([placed, placed.with_columns(unit="repeat_key")])
    return _with_earlier_side(units, known, "unit").with_columns(side=settled)


def _dealt(
    units: pl.DataFrame, placed: pl.DataFrame, given_sides: set[str], settings: SplitSettings
) -> pl.DataFrame:
    sides, sizes = units["side"].to_numpy().astype(object), units["rows"].to_numpy().astype(int)
    free = units["side"].is_null().to_numpy()
    if not free.any():
        return units
    is_given = units["given_side"].is_not_null().to_numpy()
    draw = np.random.default_rng([settings.seed, units["unit"].to_numpy().min()])
    lots = np.empty(len(units))
    lots[units["unit"].arg_sort().to_numpy()] = draw.random(len(units))

    validation_share = min(settings.validation, settings.max_validation_rows / sizes[free].sum())
    # Neighbours in a file are often about the same product. Validating on runs of them shows how
    # a model does on a new product, where scattered rows would reward remembering the old ones.
    run = int(validation_share * free.sum()) // _VALIDATION_RUNS
    run_lots = lots[np.arange(len(units)) // max(run, 1) * max(run, 1)]
    plans = {"test": (settings.test, lots), "validation": (validation_share, run_lots)}

    covered = set(placed.select("label", "side").unique().iter_rows())
    for label in units["label"].unique().sort():
        of_class = free & (units["label"] == label).to_numpy()
        sides[of_class] = "train"
        for side, (share, order) in plans.items():
            eligible = of_class & ~(is_given & (side in given_sides))
            pool = np.flatnonzero(eligible & (sides == "train"))
            pool = pool[np.argsort(order[pool], kind="stable")]
            # Rounded at random, so that many small batches add up to the right share.
            quota = int(share * sizes[eligible].sum() + draw.random())
            spare = len(pool) - ((label, "train") not in covered)
            sides[pool[_fill(sizes[pool], quota, spare, (label, side) not in covered)]] = side
    return units.with_columns(side=pl.Series(sides.tolist(), dtype=SIDE))


def _fill(sizes: Ints, quota: int, spare: int, needs_one: bool) -> Bools:
    """Take up to `spare` units in order, each only if it brings the total nearer to the quota."""
    taken = np.zeros(len(sizes), bool)
    for index, size in enumerate(sizes.tolist()):
        if quota <= 0 or spare <= 0:
            break
        if size <= 2 * quota:
            taken[index], quota, spare = True, quota - size, spare - 1
    if needs_one and spare > 0 and not taken.any():
        taken[sizes.argmin()] = True
    return taken
