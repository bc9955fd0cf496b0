"""Keep a server's model in step with the registry, and keep the old one when that fails."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sentiflow.errors import SentiflowError
from sentiflow.scoring.loading import exported_folder, load_predictor
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace

if TYPE_CHECKING:
    from sentiflow.registry.versions import Registry

log = logging.getLogger(__name__)

_POLL_SECONDS = 1
# MLflow would back off for minutes, and so miss a registry's return. The next poll is the retry.
_NO_BACKING_OFF = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0", "MLFLOW_HTTP_REQUEST_TIMEOUT": "10"}
_WARM_UP = ["Not <b>bad</b> at all, café 😀", ""]


@dataclass
class Served:
    predictor: Predictor
    """Replaced whole. Read it once for each answer, so that the answer has one version."""
    trouble: str | None = None
    """Why it may not be the version that the alias names."""

    def catch_up(self, registry: "Registry", alias: str) -> None:
        trouble = "the registry cannot be read"
        try:
            version = registry.find(alias)
            if version.number != self.predictor.version:
                trouble = f"version {version.number} will not load"
                self.predictor = _warmed(Predictor(registry.load(version), version.number))
                log.info("Now serving %s", self.title)
        except Exception as error:  # whatever went wrong, the model in memory still works
            if trouble != self.trouble:
                cause = str(error).partition("\n")[0]
                log.warning("Still serving %s, as %s: %s", self.title, trouble, cause)
            self.trouble = trouble
        else:
            self.trouble = None

    @property
    def title(self) -> str:
        name, version = self.predictor.name, self.predictor.version
        return name if version is None else f"version {version} ({name})"


@contextmanager
def following(workspace: Workspace, model: str) -> Iterator[Served]:
    """An alias is followed. A version, a candidate or an exported folder stays as it is."""
    served = Served(_warmed(load_predictor(workspace, model)))
    stopped = threading.Event()
    is_fixed = model.isdecimal() or exported_folder(workspace, model)
    if served.predictor.version is not None and not is_fixed:
        watch = (served, _impatient_registry(workspace), model, stopped)
        threading.Thread(target=_watch, args=watch, daemon=True).start()
    try:
        yield served
    finally:
        stopped.set()


def _impatient_registry(workspace: Workspace) -> "Registry":
    from sentiflow.params import load_params
    from sentiflow.registry.versions import open_registry

    os.environ.update({**_NO_BACKING_OFF, **os.environ})
    return open_registry(workspace, load_params(workspace.params).registry.name)


def _watch(served: Served, registry: "Registry", alias: str, stopped: threading.Event) -> None:
    while not stopped.wait(_POLL_SECONDS):
        served.catch_up(registry, alias)


def _warmed(predictor: Predictor) -> Predictor:
    """No request should be the one to pay for lazy loading, or to find that a model is broken."""
    if not np.isfinite(predictor.predict(_WARM_UP).probabilities).all():
        raise SentiflowError(f"the model {predictor.name} is damaged: its scores are not numbers")
    return predictor
