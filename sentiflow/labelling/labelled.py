"""What a workspace has labels for. Read from the batches, so it is current without a run."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from sentiflow.corpus.batches import in_use, list_batches
from sentiflow.corpus.corpus import Corpus, with_classes
from sentiflow.errors import SentiflowError
from sentiflow.params import Params
from sentiflow.workspace import Workspace


@dataclass(frozen=True)
class Labelled:
    corpus: Corpus
    reviews: pl.DataFrame
    checked: pl.Series
    """The keys of the texts whose present label someone gave them on an audit's sheet."""

    @classmethod
    def of(cls, workspace: Workspace, params: Params) -> Self:
        batches = list_batches(workspace.batches)
        if not in_use(batches, params.data.excluded):
            raise SentiflowError(
                "this workspace has no labelled reviews of your own; start with `sentiflow run` "
                "on a few hundred chosen at random"
            )
        corpus = Corpus.of(batches, params.split, params.data.excluded)
        reviews, answers = (
            with_classes(rows, params.data.stars)
            for rows in (corpus.reviews, corpus.audited.answers)
        )
        return cls(
            corpus, reviews, reviews.join(answers, ["text_key", "label"], "semi")["text_key"]
        )
