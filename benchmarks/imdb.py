"""A cold run on IMDb's official split, then the everyday commands on its result.

python benchmarks/imdb.py [--models nb,gbdt,lstm,nblr] [--keep FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl
from commands import DATA, IMDB, measured


def main(workspace: Path, models: str | None) -> None:
    cold = measured(
        "run", IMDB, *(["--models", models] if models else []), "--json", workspace=workspace
    )
    for name, card in cold.json["candidates"].items():
        print(
            f"{name}: accuracy {card['test']['accuracy']:.2%}, ECE {card['test']['ece']:.3f}, "
            f"fit {card['fit_seconds']:.0f} s, {card['reviews_per_second']:,} reviews/s"
        )
    print(f"cold run: {cold.cost}; rows {cold.json['rows']}; winner {cold.json['winner']}")

    again = measured("run", IMDB, "--json", workspace=workspace)
    print(f"the same again: {again.cost}; {again.json['decision']}, {again.json['champion']}")
    for command in (["--help"], ["predict", "Not bad at all"], ["status"], ["history"]):
        print(f"{command[0]}: {measured(*command, workspace=workspace).cost}")

    # The first of each pair is a training review; only its rewrite is unseen.
    pairs = pl.read_csv(DATA / "other" / "imdb_counterfactual_pairs.tsv", separator="\t")
    rewrites = pairs.gather_every(2, offset=1)
    rewrites.select(text="Text", label=pl.col("Sentiment").str.head(3)).write_csv(
        workspace / "rewrites.csv"
    )
    scores = measured("evaluate", "rewrites.csv", "--json", workspace=workspace).json
    print(
        f"champion on {scores['rows']} rewritten reviews: accuracy {100 * scores['accuracy']:.1f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the workspace")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(options.keep or Path(scratch), options.models)
