"""Hash each side's n-grams, once for all the candidates."""

from sentiflow.arrays import Ragged
from sentiflow.files import write_json
from sentiflow.params import Params
from sentiflow.text.ngrams import ngram_buckets
from sentiflow.workspace import SIDES, Workspace


def run(workspace: Workspace, params: Params) -> None:
    for side in SIDES:
        tokens = Ragged.load(workspace.tokens(side))
        write_json(workspace.ngrams(side).with_suffix(".json"), params.features.model_dump())
        ngram_buckets(tokens, params.features.longest_ngram).save(workspace.ngrams(side))
