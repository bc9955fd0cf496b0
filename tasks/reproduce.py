"""Rebuild a registered version from its recorded batches and settings, and check the result."""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sentiflow.errors import SentiflowError
from sentiflow.files import read_json
from sentiflow.models.classifier import Classifier
from sentiflow.parquet import read_rows
from sentiflow.progress import busy_with
from sentiflow.registry.versions import Registry, Version
from sentiflow.scoring.predictor import Predictor
from sentiflow.tasks.fingerprint import code_version
from sentiflow.tasks.stages import run_stage
from sentiflow.workspace import Workspace

_ROWS_CHECKED = 2_000
_TOLERANCE = 1e-4


def reproduce(registry: Registry, version: Version) -> dict[str, Any]:
    workspace, candidate = registry.workspace, version.candidate
    workspace.cache.mkdir(parents=True, exist_ok=True)
    # From the workspace's root, where files that the settings name are looked up.
    with chdir(workspace.root), TemporaryDirectory(dir=workspace.cache) as folder:
        copy = _as_it_was(workspace, Workspace(Path(folder)), registry.provenance(version))
        for stage in ("ingest", "split", "preprocess", "features", f"train@{candidate}"):
            busy_with(stage)
            run_stage(copy, stage)
        if reason := read_json(copy.training_record(candidate)).get("left_out"):
            raise SentiflowError(f"cannot rebuild {candidate}: {reason}")
        texts = read_rows(copy.split("test"), "text")["text"]
        texts = texts.gather_every(len(texts) // _ROWS_CHECKED + 1)
        rebuilt, original = (
            Predictor(classifier, cache=workspace.cache).predict(texts)
            for classifier in (Classifier.load(copy.classifier(candidate)), registry.load(version))
        )
    gap = float(np.abs(rebuilt.probabilities - original.probabilities).max())
    return {
        **version.summary(),
        "reproduced": gap <= _TOLERANCE,
        "rows": len(texts),
        "labels_changed": int(np.sum(np.array(rebuilt.labels) != np.array(original.labels))),
        "largest_difference": gap,
        "code_version": {"then": version.tags["code_version"], "now": code_version()},
    }


def _as_it_was(workspace: Workspace, copy: Workspace, provenance: dict[str, Any]) -> Workspace:
    for folder in (copy.batches, copy.outages, copy.local):
        folder.mkdir(parents=True)
    copy.params.write_text(provenance["params"], encoding="utf-8")
    copy.cache.symlink_to(workspace.cache)
    for name in [*provenance["corpus"]["batches"], *provenance["corpus"]["excluded"]]:
        (copy.batches / name).symlink_to(workspace.batches / name)
    return copy
