"""Fit and calibrate one candidate."""

import logging
from datetime import UTC, datetime
from functools import partial

from sentiflow.files import read_json, write_json
from sentiflow.models.family import LeftOutError, OutageError
from sentiflow.models.training import train_classifier
from sentiflow.params import Params
from sentiflow.tasks.prepared import load_examples
from sentiflow.workspace import Workspace

log = logging.getLogger(__name__)


def run(workspace: Workspace, params: Params, candidate: str) -> None:
    load, classes = partial(load_examples, workspace), read_json(workspace.classes)
    try:
        # Given no name here, rows outside a candidate's sample are freed before it fits.
        trained = train_classifier(candidate, params, load("train"), load("validation"), classes)
    except LeftOutError as error:
        log.info("%s is left out: %s", candidate, error)
        write_json(workspace.training_record(candidate), {"left_out": str(error)})
        if isinstance(error, OutageError):
            # The note changes this stage's fingerprint, so the next run tries again.
            (workspace.outages / candidate).write_text(f"{datetime.now(UTC)} {error}\n")
    else:
        trained.classifier.save(workspace.classifier(candidate))
        write_json(workspace.training_record(candidate), trained.record)
