"""Word vectors learned from the training texts themselves."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sentiflow.arrays import Floats, Ragged


def word2vec(numbered: Ragged, words: int, size: int, seed: int, **options: Any) -> Floats:
    """A row for each word number. Words that the texts do not hold get zeros."""
    from gensim.models import Word2Vec

    # One worker, because more make the result differ from run to run.
    model = Word2Vec(vector_size=size, min_count=1, workers=1, seed=seed, **options)
    vectors = np.zeros((words, size), np.float32)
    present, counts = np.unique(numbered.values, return_counts=True)
    if len(present):
        model.build_vocab_from_freq(dict(zip(present.tolist(), counts.tolist(), strict=True)))
        model.train(_Sentences(numbered), total_examples=len(numbered), epochs=model.epochs)
        vectors[model.wv.index_to_key] = model.wv.vectors
    return vectors


class _Sentences:
    def __init__(self, numbered: Ragged) -> None:
        self._numbered = numbered

    def __iter__(self) -> Iterator[list[int]]:
        return (self._numbered[row].tolist() for row in range(len(self._numbered)))
