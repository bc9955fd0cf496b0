"""What a whole run costs, from the smallest to the largest; and scoring a very large file."""

import re
from pathlib import Path

import numpy as np
import polars as pl
from inputs import DATA, spliced
from measuring import in_seconds, measured

_HEADINGS = ["command", "time, memory"]


def small(scratch: Path) -> dict[str, list[list[str]]]:
    first, second = (DATA / "uci" / f"{name}_labelled.txt" for name in ("yelp", "amazon_cells"))
    calls = {
        "`run --models nb` on 1,000 rows, in a new workspace": (
            "nb",
            "run",
            first,
            "--models",
            "nb",
        ),
        "the next run there, with 1,000 more": ("nb", "run", second),
        "the default `run` on 3,000 short reviews": ("default", "run", DATA / "uci"),
    }
    rows = [
        [name, measured(*call, workspace=scratch / at).cost] for name, (at, *call) in calls.items()
    ]

    measured("export", scratch / "nblr", "--model", "nblr", workspace=scratch / "default")
    predict = ("predict", "--model", scratch / "nblr")
    measured(*predict, "Fine", workspace=scratch)
    rows.append(
        [
            "`predict Fine`, from an exported `nblr`",
            measured(*predict, "Fine", workspace=scratch).cost,
        ]
    )
    texts = spliced("short", 25_000)["text"]
    for size in (500_000, 5_000_000):
        pl.DataFrame(texts[np.arange(size) % len(texts)]).write_csv(scratch / "in.csv")
        run = measured(*predict, "--input", "in.csv", "--output", "out.csv", workspace=scratch)
        rows.append([f"`predict --input`, {size:,} short rows, `nblr`", run.cost])
    return {"small": [_HEADINGS, *rows]}


def large(scratch: Path) -> dict[str, list[list[str]]]:
    spliced("long", 500_000).write_csv(scratch / "reviews.csv")
    run = measured("run", scratch / "reviews.csv", "--json", workspace=scratch / "workspace")
    stages = {name: float(took) for name, took in re.findall(r"(\S+) +([\d.]+) s\n", run.progress)}
    rows = [["the default `run` on 500,000 long reviews", run.cost]]
    for name, card in run.json["candidates"].items():
        took = in_seconds(stages[f"train@{name}"] + stages[f"evaluate@{name}"])
        rows.append([f"of that, `{name}`, on a sample of {card['train_rows']:,}", took])
    return {"large": [_HEADINGS, *rows, ["of that, the report", in_seconds(stages["report"])]]}
