"""How often the quarantine stops a sound batch, and how often it catches a spoilt one.

python benchmarks/false_alarms.py ../shared/data development|confirmation
"""

import os
import sys
from collections.abc import Iterator
from itertools import permutations, product
from pathlib import Path

import polars as pl
from batch_faults import FAULTS, LABEL, REDELIVERY_FAULTS, TEXT, flipped

from sentiflow.corpus.reviews import read_reviews
from sentiflow.corpus.screening import screen_batch
from sentiflow.text.fingerprints import repeat_keys, text_keys

Trial = tuple[str, pl.DataFrame, pl.DataFrame]  # its kind, the batch, the earlier rows

# Name: file, label column, and the column that tells products or periods apart.
# Choose thresholds on the development sets alone.
SETS = {
    "development": {
        "yelp": ("uci/yelp_labelled.txt", None, None),
        "phones": ("uci/amazon_cells_labelled.txt", None, None),
        "alexa": ("alexa/amazon_alexa.tsv", "feedback", "field:variation"),
        "alexa stars": ("alexa/amazon_alexa.tsv", "rating", "field:date"),
        "sst5": ("sst5/sst_train.txt", None, None),
    },
    "confirmation": {
        "imdb": ("aclImdb.tar.gz", None, "field:rating"),
        "uci imdb": ("uci/imdb_labelled.txt", None, None),
        "senti4sd": ("senti4sd/train3098itemPOLARITY.csv", None, None),
        "books": ("other/amazon_books.json", "overall", "field:asin"),
        "waimai": ("other/waimai_10k.csv", None, None),
    },
}
POLARITY = {"neg": "0", "pos": "1", "negative": "0", "positive": "1", "neutral": "0.5"}
STARS = {"1": "0", "2": "0", "3": "0.5", "4": "1", "5": "1"}
LARGEST = 6_000


def load(file: Path, label: str | None) -> pl.DataFrame:
    rows = read_reviews(file, text="reviewText" if label == "overall" else None, label=label).rows
    rows = rows.filter(pl.col("given_side").ne_missing("test"))
    rows = rows.sample(min(len(rows), LARGEST), shuffle=True, seed=0)
    return rows.with_columns(LABEL.replace(POLARITY))


def two_classes(rows: pl.DataFrame) -> pl.DataFrame:
    polar = rows.with_columns(LABEL.replace(STARS)) if rows["label"].n_unique() == 5 else rows
    return polar.filter(LABEL != "0.5")


def slices(rows: pl.DataFrame, group: str | None) -> Iterator[Trial]:
    old, new = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    for history, size in product((100, len(old)), (5, 20, 50, 200, len(new))):
        yield "random, 5 rows and up", new.tail(size), old.head(history)
        yield "first batch", new.tail(size + history // 100), old.clear()
    length = TEXT.str.len_chars()
    for part in (length <= length.quantile(0.2), length >= length.quantile(0.8)):
        yield "shorter or longer", new.filter(part), old
        yield "shorter or longer", rows.filter(~part).head(300), rows.filter(part)
    bare = new.with_columns(TEXT.str.to_lowercase().str.replace_all(r"\p{P}", ""))
    yield "no punctuation", bare.head(300), old
    for label, size in product(sorted(rows["label"].unique()), (30, 300)):
        own, others = new.filter(label=label).head(size), new.filter(label != LABEL)
        yield "one class only", own, old
        yield "class mix moved", pl.concat([own, others.head(len(own) // 4)]), old
    yield "re-delivery", pl.concat([old, new.head(10)]), old
    yield "corrections", flipped(old).head(20), old
    for count in (20, len(old) // 20):
        yield "corrections", old.head(count), pl.concat([flipped(old)[:count], old[count:]])
    if group:
        for value in rows[group].value_counts().sort("count", group)[group].tail(16):
            inside = pl.col(group) == value
            yield "one product, day or rating", rows.filter(inside), rows.filter(~inside)


def new_domains(sets: dict[str, pl.DataFrame], chosen: set[str]) -> Iterator[Trial]:
    """Pairs of English sets of which one at least is among the `chosen`."""
    for first, second in permutations(sorted(sets.keys() - {"waimai", "alexa stars"}), 2):
        if {first, second} & chosen:
            old, new = two_classes(sets[first]), two_classes(sets[second])
            for history, size in [(200, 1_000), (3_000, 50), (3_000, 1_000)]:
                yield "new domain", new.head(size), old.head(history)


def spoilt(rows: pl.DataFrame, size: int) -> Iterator[Trial]:
    for turn in range(3):
        mixed = rows.sample(fraction=1, shuffle=True, seed=turn)
        new, old = mixed[:size], mixed[size : size + 2_000]
        yield from ((name, fault(new), old) for name, fault in FAULTS.items())
        yield from ((name, fault(old)[:size], old) for name, fault in REDELIVERY_FAULTS.items())


def keyed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(text_key=text_keys(rows["text"]), repeat_key=repeat_keys(rows["text"]))


def alarms(batch: pl.DataFrame, earlier: pl.DataFrame) -> str:
    side = pl.when(pl.row_index() % 5 == 4).then(pl.lit("test")).otherwise(pl.lit("train"))
    earlier = keyed(earlier).unique("text_key", maintain_order=True).with_columns(side=side)
    findings = screen_batch(keyed(batch.filter(TEXT != "")), batch.filter(TEXT == ""), earlier)
    return " ".join(finding.check for finding in findings if not finding.passed)


def run(trials: dict[str, Iterator[Trial]]) -> pl.DataFrame:
    outcomes = [
        (name, kind, len(batch), len(earlier), alarms(batch, earlier))
        for name, each in trials.items()
        for kind, batch, earlier in each
    ]
    table = pl.DataFrame(outcomes, ["set", "kind", "rows", "earlier", "alarms"], orient="row")
    return table.with_columns(stopped=pl.col("alarms") != "")


def main(data: Path, part: str) -> None:
    sources = SETS["development"] | SETS[part]
    sets = {name: load(data / file, label) for name, (file, label, _) in sources.items()}
    own = {name: slices(sets[name], group) for name, (_, _, group) in SETS[part].items()}
    sound = run(own | {"pairs": new_domains(sets, set(SETS[part]))})
    tally = (pl.col("stopped").sum(), pl.len().alias("of"))
    print(f"False alarms: {sound['stopped'].sum()} of {len(sound)}")
    print(sound.group_by("kind", maintain_order=True).agg(tally), sound.filter("stopped"))
    for size in (100, 500):
        bad = run({name: spoilt(sets[name], size) for name in SETS[part]})
        missed = pl.col("set").filter(~pl.col("stopped")).str.join(", ").alias("missed on")
        print(f"Caught, in batches of {size} rows")
        print(bad.group_by("kind", maintain_order=True).agg(*tally, missed))


if __name__ == "__main__":
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    with pl.Config(tbl_rows=-1, fmt_str_lengths=80, tbl_width_chars=140):
        main(Path(sys.argv[1]), sys.argv[2])
