"""Clean and tokenize each side's texts."""

import polars as pl

from sentiflow.files import write_json
from sentiflow.params import Params
from sentiflow.text.cleaning import clean
from sentiflow.text.tokens import token_ids
from sentiflow.workspace import SIDES, Workspace


def run(workspace: Workspace, params: Params) -> None:
    for side in SIDES:
        rows = pl.read_parquet(workspace.split(side), columns=["text", "class_index"])
        rows = rows.with_columns(text=clean(rows["text"]))
        write_json(workspace.tokens(side).with_suffix(".json"), params.tokens.model_dump())
        rows.write_parquet(workspace.cleaned(side), compression_level=1)
        token_ids(rows["text"], params.tokens).save(workspace.tokens(side))
