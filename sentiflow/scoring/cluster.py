"""Dask workers as the ones who score. They need Sentiflow, but no shared disk and no Prefect."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from distributed import Client

from sentiflow.arrays import Floats
from sentiflow.dask_cluster import on_workers
from sentiflow.files import files_in, write_atomically
from sentiflow.models.classifier import Classifier
from sentiflow.scoring.file_scoring import Workers
from sentiflow.scoring.predictor import Predictor

_PIECES_PER_THREAD = 2


@contextmanager
def dask_workers(client: Client, predictor: Predictor) -> Iterator[Workers]:
    with TemporaryDirectory() as folder:
        predictor.classifier.save(Path(folder))
        files = {file.relative_to(folder): file.read_bytes() for file in files_in(Path(folder))}
    with on_workers(client, partial(_load, files)) as submit:
        capacity = _PIECES_PER_THREAD * sum(client.nthreads().values())
        yield Workers(lambda texts: submit(_score, _packed(texts)), capacity=capacity)


def _load(files: dict[Path, bytes]) -> Classifier:
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            write_atomically(folder / name, content)
        return Classifier.load(Path(folder))


def _packed(texts: pl.Series) -> bytes:
    """One buffer of just these rows: a slice would drag all of its parent's memory along."""
    return texts.to_frame().write_ipc(None, compression="lz4").getvalue()


def _score(classifier: Classifier, packed_texts: bytes) -> Floats:
    return classifier.score(pl.read_ipc(packed_texts).to_series())
