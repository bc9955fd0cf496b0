"""A Keras network after export, which ONNX Runtime runs without TensorFlow."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from sentiflow.arrays import Floats, Ints
from sentiflow.models.onnx_session import single_thread_session

INPUT = "input"
_FILE = "network.onnx"


@dataclass(frozen=True)
class ExportedNetwork:
    graph: bytes

    def __call__(self, batch: Floats | Ints) -> Floats:
        return np.asarray(self._session.run(None, {INPUT: batch})[0])

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(self.graph)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls((folder / _FILE).read_bytes())

    @cached_property
    def _session(self) -> Any:
        return single_thread_session(self.graph)
