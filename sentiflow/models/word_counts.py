"""Sparse counts of words, and what the models that are built on them share."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from sentiflow.models.family import LeftOutError
from sentiflow.models.ngram_columns import SparseMatrix
from sentiflow.models.vocabulary import Vocabulary
from sentiflow.text.documents import Documents


@dataclass(frozen=True)
class WordModel:
    """A vocabulary, and the arrays that a subclass adds as fields."""

    vocabulary: Vocabulary

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        for array in fields(self)[1:]:
            np.save(folder / f"{array.name}.npy", getattr(self, array.name))

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = (np.load(folder / f"{array.name}.npy") for array in fields(cls)[1:])
        return cls(Vocabulary.load(folder), *arrays)


def top_words(documents: Documents, most: int) -> Vocabulary:
    if not len(documents.tokens.values):
        raise LeftOutError("its token settings leave no word in the training texts")
    return Vocabulary.most_frequent(documents.tokens, most)


def word_counts(vocabulary: Vocabulary, documents: Documents) -> SparseMatrix:
    """A row per document and a column per word number. Unknown words are not counted."""
    from scipy.sparse import csr_matrix

    words = vocabulary.number_known(documents.tokens)
    entries = np.ones(len(words.values)), words.values, words.offsets
    counts = csr_matrix(entries, shape=(len(words), len(vocabulary)))
    counts.sum_duplicates()
    return counts


def unit_counts(vocabulary: Vocabulary, documents: Documents) -> SparseMatrix:
    """The counts, with each row scaled to unit length."""
    counts = word_counts(vocabulary, documents)
    lengths = np.sqrt(counts.power(2) @ np.ones(len(vocabulary)))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
