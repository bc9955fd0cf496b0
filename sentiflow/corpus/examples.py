"""Labelled rows as a model's examples, without the pipeline's files in between."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from sentiflow.corpus.labels import class_indices
from sentiflow.models.family import Examples
from sentiflow.params import Params
from sentiflow.text.cleaning import clean
from sentiflow.text.documents import Documents
from sentiflow.text.ngrams import ngram_buckets
from sentiflow.text.tokens import token_ids


def examples_of(
    rows: pl.DataFrame, classes: Sequence[str], params: Params, cache: Path | None = None
) -> Examples:
    """Tokens and n-grams are computed now, so that every part taken from them shares the work."""
    cleaned, longest = clean(rows["text"]), params.features.longest_ngram
    tokens = token_ids(cleaned, params.tokens)
    ngrams = ngram_buckets(tokens, longest)
    documents = Documents(cleaned, params.tokens, longest, cache, tokens, ngrams)
    return Examples(documents, class_indices(rows["label"], classes), len(classes))
