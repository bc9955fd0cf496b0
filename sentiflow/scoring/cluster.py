"""Dask workers as the ones who score. They need Sentiflow, but no shared disk and no Prefect."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import polars as pl
from distributed import WorkerPlugin, get_worker

from sentiflow.arrays import Floats
from sentiflow.dask_cluster import Pending, wait_for_a_worker
from sentiflow.files import files_in, write_atomically
from sentiflow.models.classifier import Classifier
from sentiflow.scoring.file_scoring import Workers
from sentiflow.scoring.predictor import Predictor

_PIECES_PER_THREAD = 2


class _Model(WorkerPlugin):
    """The scheduler hands it to every worker, also to one that joins later or is restarted."""

    def __init__(self, classifier: Classifier) -> None:
        self.name = f"sentiflow-{uuid4().hex}"
        with TemporaryDirectory() as folder:
            classifier.save(Path(folder))
            self.files = {
                file.relative_to(folder).as_posix(): file.read_bytes()
                for file in files_in(Path(folder))
            }

    def setup(self, worker: Any) -> None:
        with TemporaryDirectory() as folder:
            for name, content in self.files.items():
                write_atomically(Path(folder, name), content)
            self.classifier = Classifier.load(Path(folder))


@contextmanager
def dask_workers(client: Any, predictor: Predictor) -> Iterator[Workers]:
    """`client` is a `distributed.Client`."""
    wait_for_a_worker(client)
    model = _Model(predictor.classifier)

    def submit(texts: pl.Series) -> Pending[Floats]:
        # One buffer of just these rows: a slice would drag all of its parent's memory along.
        packed = texts.to_frame().write_ipc(None, compression="lz4").getvalue()
        return Pending(client, client.submit(_score, model.name, packed, pure=False))

    try:
        client.register_plugin(model)
        yield Workers(submit, capacity=_PIECES_PER_THREAD * sum(client.nthreads().values()))
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(model.name)


def _score(model: str, packed_texts: bytes) -> Floats:
    plugin: Any = get_worker().plugins[model]
    classifier: Classifier = plugin.classifier
    return classifier.score(pl.read_ipc(packed_texts).to_series())
