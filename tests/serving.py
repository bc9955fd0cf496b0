"""Small real models, and the real `sentiflow serve` in front of them."""

import os
from contextlib import contextmanager
from functools import cache

from samples import lesson
from user import BIN

from sentiflow.models.training import train_classifier
from sentiflow.params import default_params
from sentiflow.scoring.predictor import Predictor
from sentiflow.servers import free_port, running


@cache
def trained(name="nblr", labels=("negative", "positive")):
    taught = lesson(classes=len(labels), noise=0.1)
    result = train_classifier(name, default_params(), taught.train, taught.validation, list(labels))
    return Predictor(result.classifier)


def save(predictor, folder):
    folder.mkdir(parents=True)
    predictor.classifier.save(folder)


@contextmanager
def serving(workspace, *arguments, token=""):
    port = free_port()
    command = [
        BIN / "sentiflow",
        "serve",
        "--workspace",
        workspace.root,
        "--port",
        port,
        *arguments,
    ]
    environment = os.environ | {"SENTIFLOW_TOKEN": token}
    with running("serve", port, list(map(str, command)), environment) as server:
        server.wait_until_listening()
        yield server
