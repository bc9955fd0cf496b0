"""Read back what `preprocess` and `features` wrote."""

from sentiflow.arrays import Ragged
from sentiflow.files import read_json
from sentiflow.models.family import Examples
from sentiflow.parquet import read_rows
from sentiflow.settings import FeatureSettings, TokenSettings
from sentiflow.text.documents import Documents
from sentiflow.workspace import Side, Workspace


def load_examples(workspace: Workspace, side: Side) -> Examples:
    rows = read_rows(workspace.cleaned(side))
    # The settings that made these files, which params.yaml may no longer hold.
    documents = Documents(
        rows["text"],
        TokenSettings(**read_json(workspace.tokens(side).with_suffix(".json"))),
        FeatureSettings(**read_json(workspace.ngrams(side).with_suffix(".json"))).longest_ngram,
        cache=workspace.cache,
        known_tokens=Ragged.load(workspace.tokens(side)),
        known_ngrams=Ragged.load(workspace.ngrams(side)),
    )
    return Examples(documents, rows["class_index"].to_numpy(), len(read_json(workspace.classes)))
