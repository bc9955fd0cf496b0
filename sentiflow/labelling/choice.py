"""Choose the texts whose labels would teach a model most: ones it is unsure of, and unalike."""

import numpy as np
import polars as pl

from sentiflow.arrays import Floats, Ints
from sentiflow.models.cascade import margins
from sentiflow.models.ngram_columns import NgramColumns, SparseMatrix
from sentiflow.text.documents import Documents
from sentiflow.text.tokens import ALL_TOKENS

_SHORTLISTED_PER_PICK = 3
_BY_CHANCE = 1 / 3


def most_instructive(texts: pl.Series, probabilities: Floats, count: int) -> Ints:
    """Mostly hard texts, and some by chance.

    Hard ones alone all lie where the model draws its line. If that is a little off, they are mostly
    of one class, and a model that counts words then draws it further off with every round.
    """
    hard = unsure_and_unalike(texts, probabilities, count - int(count * _BY_CHANCE))
    others = np.random.default_rng(0).permutation(np.delete(np.arange(len(texts)), hard))
    return np.concatenate([hard, others])[:count]


def unsure_and_unalike(texts: pl.Series, probabilities: Floats, count: int) -> Ints:
    """One by one, the least sure text after a discount for likeness to those already chosen."""
    doubt = 1 - margins(probabilities) + 1e-9  # so that likeness still counts among the surest
    shortlist = np.argsort(-doubt, kind="stable")[: _SHORTLISTED_PER_PICK * count]
    wording = _wording(texts.gather(shortlist))
    novelty, chosen = np.ones(len(shortlist)), []
    for _ in range(min(count, len(shortlist))):
        chosen.append(best := int(np.argmax(doubt[shortlist] * novelty)))
        likeness = wording @ wording[best].toarray().ravel()
        novelty = np.minimum(novelty, (1 - likeness).clip(min=0))
        novelty[best] = -1
    return shortlist[chosen]


def _wording(texts: pl.Series) -> SparseMatrix:
    """Rows of unit length, so that the product of two is their likeness."""
    from sklearn.feature_extraction.text import TfidfTransformer

    ngrams = Documents.from_raw(texts, ALL_TOKENS, longest_ngram=2).ngrams
    return TfidfTransformer().fit_transform(NgramColumns.frequent_in(ngrams, 1).matrix(ngrams))
