"""What a workspace has labels for. Read from the batches, so it is current without a run."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from sentiflow.corpus.batches import list_batches
from sentiflow.corpus.corpus import Corpus, with_classes
from sentiflow.corpus.sheets import CHECK, TASK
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
        used = [batch for batch in batches if batch.name not in params.data.excluded]
        if not used:
            raise SentiflowError(
                "this workspace has no labelled reviews of your own; start with `sentiflow run` "
                "on a few hundred chosen at random"
            )
        corpus = Corpus.of(batches, params.split, params.data.excluded)
        sheets = [batch.rows() for batch in used if TASK in batch.columns()]
        pair = ["text_key", "label"]
        answers = [rows.filter(pl.col(TASK) == CHECK).select(pair) for rows in sheets]
        answers.append(corpus.reviews.select(pair).clear())
        checked = corpus.reviews.join(pl.concat(answers), on=pair, how="semi")["text_key"]
        return cls(corpus, with_classes(corpus.reviews, params.data.stars), checked)
