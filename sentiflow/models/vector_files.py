"""Word vectors from a GloVe or word2vec file."""

from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from sentiflow.arrays import Floats
from sentiflow.errors import SentiflowError
from sentiflow.models.vocabulary import FIRST_WORD, Vocabulary
from sentiflow.text.tokens import word_ids


def read_vectors(path: Path, most: int) -> tuple[Vocabulary, Floats]:
    """The file's first `most` words, and a row for each word number."""
    if not path.is_file():
        raise SentiflowError(f"there is no file of word vectors at {path}")
    try:
        words, vectors = (_read_binary if ".bin" in path.suffixes else _read_text)(path, most)
        if not (vectors.size and np.isfinite(vectors).all()):
            raise ValueError("its numbers are missing or not finite")
    except (OSError, ValueError, EOFError) as error:
        raise SentiflowError(f"{path} is not a GloVe or word2vec file: {error}") from error
    # Tokens are lower case. Of "Good" and "good", the earlier and so commoner one stands for both.
    ids = word_ids(pl.Series(words).str.to_lowercase())
    first = np.sort(np.unique(ids, return_index=True)[1])
    return Vocabulary(ids[first]), np.pad(vectors[first], [(FIRST_WORD, 0), (0, 0)])


def _read_binary(path: Path, most: int) -> tuple[list[str], Floats]:
    from gensim.models import KeyedVectors

    keyed = KeyedVectors.load_word2vec_format(
        path.resolve(), binary=True, limit=most, unicode_errors="replace"
    )
    return keyed.index_to_key, keyed.vectors


def _read_text(path: Path, most: int) -> tuple[list[str], Floats]:
    """Read from the right: some of GloVe's words hold spaces, at which gensim's reader fails."""
    words, vectors = [], []
    with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
        first = file.readline().split()
        if len(first) == 2 and first[0].isdigit():  # word2vec's header: words, dimensions
            size = int(first[1])
        else:
            size = len(first) - 1
            file.seek(0)
        for line in islice(filter(str.strip, file), most):
            word, *numbers = line.rstrip().rsplit(" ", size)
            if len(numbers) != size:
                raise ValueError(f"{word[:40]!r} has {len(numbers)} numbers instead of {size}")
            words.append(word)
            vectors.append(np.array(numbers, np.float32))
    return words, np.array(vectors)
