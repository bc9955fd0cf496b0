"""Hold a file of unlabelled traffic against a workspace's training data."""

from pathlib import Path
from typing import Any

import polars as pl

from sentiflow.corpus.columns import find_text_column
from sentiflow.corpus.reading import read_chunks
from sentiflow.corpus.sampling import sample
from sentiflow.errors import SentiflowError
from sentiflow.evaluation.drift import measure_drift
from sentiflow.parquet import read_rows
from sentiflow.scoring.predictor import Predictor
from sentiflow.text.fingerprints import repeat_keys
from sentiflow.workspace import Workspace

_COMPARED, _PREDICTED, _FEWEST = 5_000, 2_000, 30


def drift_report(
    workspace: Workspace, predictor: Predictor, path: Path, text: str | None, remembered: str | None
) -> dict[str, Any]:
    if not workspace.split("train").exists():
        raise SentiflowError("there is no training data to compare with; try `sentiflow run`")
    rows, column, traffic = 0, None, pl.Series(dtype=pl.String)
    for chunk in read_chunks(path):
        column = column or find_text_column(chunk.cells, option=text, remembered=remembered)
        rows += chunk.cells.height
        traffic = _sample(pl.concat([traffic, chunk.cells[column]]))
    if len(traffic) < _FEWEST:
        raise SentiflowError(
            f"{path.name} has {len(traffic)} different texts; drift needs {_FEWEST}"
        )

    # Predictions are compared on texts that the model has not seen, as it has not seen the traffic.
    known, unseen = (
        _sample(read_rows(workspace.split(side), "text")["text"]) for side in ("train", "test")
    )
    usual, now = (predictor.predict(texts.head(_PREDICTED)).labels for texts in (unseen, traffic))
    return {"rows": rows, **measure_drift(known, traffic, usual, now)}


def _sample(texts: pl.Series) -> pl.Series:
    texts = texts.filter(texts.str.strip_chars() != "")
    rows = pl.DataFrame({"text": texts, "repeat_key": repeat_keys(texts)})
    return sample(rows, _COMPARED)["text"]
