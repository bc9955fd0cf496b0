"""Read back what `preprocess` and `features` wrote."""

import polars as pl

from sentiflow.arrays import Ragged
from sentiflow.files import read_json
from sentiflow.models.family import Examples
from sentiflow.params import Params
from sentiflow.text.documents import Documents
from sentiflow.workspace import Side, Workspace


def load_examples(workspace: Workspace, params: Params, side: Side) -> Examples:
    rows = pl.read_parquet(workspace.cleaned(side))
    documents = Documents(
        rows["text"],
        params.tokens,
        params.features.longest_ngram,
        cache=workspace.cache,
        known_tokens=Ragged.load(workspace.tokens(side)),
        known_ngrams=Ragged.load(workspace.ngrams(side)),
    )
    return Examples(documents, rows["class_index"].to_numpy(), len(read_json(workspace.classes)))
