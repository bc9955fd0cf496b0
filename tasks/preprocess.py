"""Clean and tokenize each side's texts."""

from sentiflow.files import write_json
from sentiflow.params import Params
from sentiflow.parquet import read_rows, write_rows
from sentiflow.text.cleaning import clean
from sentiflow.text.tokens import token_ids
from sentiflow.workspace import SIDES, Workspace


def run(workspace: Workspace, params: Params) -> None:
    for side in SIDES:
        rows = read_rows(workspace.split(side), "text", "class_index")
        rows = rows.with_columns(text=clean(rows["text"]))
        write_json(workspace.tokens(side).with_suffix(".json"), params.tokens.model_dump())
        write_rows(rows, workspace.cleaned(side))
        token_ids(rows["text"], params.tokens).save(workspace.tokens(side))
