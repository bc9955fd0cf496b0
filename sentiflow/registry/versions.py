"""Registered versions of a workspace's model. MLflow's alias alone says which is champion."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from sentiflow.errors import SentiflowError
from sentiflow.files import read_json
from sentiflow.models.classifier import IN_PACKAGE, Classifier
from sentiflow.registry.store import has_store, tracking_uri
from sentiflow.workspace import Workspace

CHAMPION, CHALLENGER = "champion", "challenger"
MODEL_ARTIFACT = "model"
PROVENANCE = "provenance.json"


@dataclass(frozen=True)
class Version:
    number: int
    run_id: str
    source: str
    tags: dict[str, str]

    @classmethod
    def of(cls, entity: ModelVersion) -> Self:
        return cls(int(entity.version), str(entity.run_id), str(entity.source), dict(entity.tags))

    @property
    def candidate(self) -> str:
        return self.tags["candidate"]

    @property
    def on_sample(self) -> bool:
        return self.tags["data"] == "sample"

    @property
    def verdict(self) -> Any:
        """What the gate made of it, if it has been there."""
        return json.loads(self.tags.get("verdict", "null"))

    def summary(self) -> dict[str, int | str]:
        return {"version": self.number, "model": self.candidate}


class Registry:
    def __init__(self, workspace: Workspace, name: str) -> None:
        uri = tracking_uri(workspace)
        self.workspace = workspace
        self.name = name
        self.client = MlflowClient(uri, uri)

    def aliased(self, alias: str) -> Version | None:
        model = self._model()
        number = model and model.aliases.get(alias)
        return self.find(str(number)) if number else None

    def model_tags(self) -> dict[str, str]:
        model = self._model()
        return dict(model.tags) if model else {}

    def find(self, number_or_alias: str) -> Version:
        if not number_or_alias.isdecimal():
            if version := self.aliased(number_or_alias):
                return version
            raise SentiflowError(f"no version has the alias {number_or_alias!r}")
        try:
            return Version.of(self.client.get_model_version(self.name, number_or_alias))
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            raise SentiflowError(f"there is no version {number_or_alias}") from error

    def numbers(self) -> set[int]:
        """Of the versions that still exist. Users can delete one in MLflow."""
        return {
            int(each.version) for each in self.client.search_model_versions(f"name = '{self.name}'")
        }

    def with_identity(self, identity: str) -> Version | None:
        query = f"name = '{self.name}' and tags.identity = '{identity}'"
        return next(map(Version.of, self.client.search_model_versions(query)), None)

    def register(self, run_id: str, package: Path, tags: dict[str, str]) -> Version:
        self.client.log_artifacts(run_id, str(package), MODEL_ARTIFACT)
        if not self._model():
            self.client.create_registered_model(self.name)
        source = f"{self.client.get_run(run_id).info.artifact_uri}/{MODEL_ARTIFACT}"
        return Version.of(self.client.create_model_version(self.name, source, run_id, tags))

    def tag(self, version: Version, key: str, value: str) -> None:
        self.client.set_model_version_tag(self.name, str(version.number), key, value)

    def set_alias(self, alias: str, version: Version) -> None:
        self.client.set_registered_model_alias(self.name, alias, str(version.number))

    def load(self, version: Version) -> Classifier:
        with self.artifact(version, IN_PACKAGE) as folder:
            return Classifier.load(folder)

    def provenance(self, version: Version) -> Any:
        """The settings and batches that it was trained from, and its test scores then."""
        with self.artifact(version, PROVENANCE) as path:
            return read_json(path)

    @contextmanager
    def artifact(self, version: Version, name: str) -> Iterator[Path]:
        artifacts = get_artifact_repository(version.source, self.client.tracking_uri)
        with TemporaryDirectory() as scratch:
            # Without a destination, local artifacts are read where they lie.
            destination = None if version.source.startswith("file:") else scratch
            yield Path(artifacts.download_artifacts(name, destination))

    def _model(self) -> RegisteredModel | None:
        try:
            return self.client.get_registered_model(self.name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None


def open_registry(workspace: Workspace, name: str) -> Registry:
    """For commands that only look: they make no store where there is none."""
    if not has_store(workspace):
        raise SentiflowError(f"no model has been trained in {workspace.root}; try `sentiflow run`")
    return Registry(workspace, name)
