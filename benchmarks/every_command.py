"""Every command through every interface, on each size and kind of input, with `nblr`."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx
import polars as pl
from http_speed import serving
from inputs import books, spliced
from measuring import in_seconds, measured, memory_of, timed

from sentiflow.params import update_params

INPUTS = {
    "1,000 short": partial(spliced, "short", 1_000),
    "1,000 on books": books,
    "25,000 short": partial(spliced, "short", 25_000),
    "25,000 long": partial(spliced, "long", 25_000),
    "500,000 short": partial(spliced, "short", 500_000),
    "500,000 long": partial(spliced, "long", 500_000),
}
_TEXTS_A_REQUEST = 500
_PROGRAM = """
import time, polars, sentiflow
model, texts = sentiflow.load(), polars.read_csv("all.csv")["text"]
model.predict(texts[:1])
started = time.perf_counter()
model.predict(texts)
print(time.perf_counter() - started)
"""


def tables(scratch: Path) -> dict[str, list[list[str]]]:
    columns = {}
    for name, make in INPUTS.items():
        print(f"  {name}", file=sys.stderr)
        columns[name] = dict(_a_life(make(), scratch / "workspace"))
        shutil.rmtree(scratch / "workspace")
    steps = next(iter(columns.values()))
    rows = [[step, *(column[step] for column in columns.values())] for step in steps]
    return {"commands": [["", *columns], *rows]}


def _a_life(rows: pl.DataFrame, folder: Path) -> Iterator[tuple[str, str]]:
    def cost(*command: object, program: str = "sentiflow") -> str:
        run = measured(*command, workspace=folder, program=program)
        return _cell(run.seconds, run.gigabytes)

    folder.mkdir()
    later = rows.height // 20
    rows.write_csv(folder / "all.csv")
    rows.slice(later).write_csv(folder / "first.csv")
    rows.head(later).write_csv(folder / "more.csv")
    rows.select(pl.col("text") + " Well.").write_csv(folder / "pool.csv")

    yield "`add`, in a new workspace", cost("add", "first.csv")
    yield "`run`, the first", cost("run", "--models", "nblr")
    yield "`run`, with 5% more rows", cost("run", "more.csv")
    yield "`run`, nothing changed", cost("run")
    update_params(folder / "params.yaml", {"candidates.nblr.smoothing": 0.5})
    yield "`dvc repro`, a model's setting changed", cost("repro", program="dvc")
    yield "`dvc repro`, nothing changed", cost("repro", program="dvc")
    for command in [
        "predict Fine",
        "predict --input all.csv --output out.csv",
        "evaluate all.csv",
        "explain Fine",
        "export",
        "report --json",
        "audit",
        "label-next pool.csv",
        "drift pool.csv",
        "batches",
        "status",
        "history",
        "diff 1 2",
    ]:
        yield f"`{command.replace(' --output out.csv', '')}`", cost(*command.split())
    champion = measured("status", "--json", workspace=folder).json["champion"]["version"]
    yield "`promote`", cost("promote", 2 if champion == 1 else 1)
    yield "`rollback`", cost("rollback")
    yield "`reproduce`", cost("reproduce", 1)

    python = measured("-c", _PROGRAM, workspace=folder, program="python")
    yield "Python: start, load, predict all", _cell(python.seconds, python.gigabytes)
    yield "Python: the prediction alone", in_seconds(float(python.output))
    yield from _over_http(rows["text"], folder)


def _over_http(texts: pl.Series, folder: Path) -> Iterator[tuple[str, str]]:
    def send_all(client: httpx.Client) -> None:
        for start in range(0, len(texts), _TEXTS_A_REQUEST):
            body = {"texts": texts.slice(start, _TEXTS_A_REQUEST).to_list()}
            client.post("/predict", json=body).raise_for_status()

    with serving("sentiflow", "serve", "--workspace", folder) as (server, starting):
        with httpx.Client(base_url=server.url, trust_env=False) as client:
            _, seconds = timed(send_all, client)
        yield "`serve`, until it answers", in_seconds(starting)
        yield "HTTP: all, 500 a request", _cell(seconds, memory_of(server.process.pid) / 1e9)


def _cell(seconds: float, gigabytes: float) -> str:
    return f"{in_seconds(seconds)} ({gigabytes:.1f})"
