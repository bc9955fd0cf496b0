"""The MLflow store of a workspace: embedded, unless MLFLOW_TRACKING_URI names a server."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from sentiflow.errors import UnavailableError
from sentiflow.files import replacing
from sentiflow.workspace import Workspace

# Where MLflow keeps absolute addresses of artifacts.
_ADDRESSES = [
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
    ("experiments", "artifact_location"),
]
_ARTIFACTS = "/mlflow/artifacts"


def server_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def has_store(workspace: Workspace) -> bool:
    return bool(server_uri()) or _database(workspace).exists()


def tracking_uri(workspace: Workspace) -> str:
    if uri := server_uri():
        _check_server(uri)
        return uri
    if _database(workspace).exists():
        _follow_move(workspace)
    else:
        _create(workspace)
    return _uri(_database(workspace))


def artifact_location(workspace: Workspace) -> str:
    return workspace.root.as_uri() + _ARTIFACTS


def _check_server(uri: str) -> None:
    """Fail in seconds. MLflow's client would go on retrying for minutes."""
    if uri.startswith("http"):
        from mlflow.exceptions import MlflowException
        from mlflow.utils.credentials import get_default_host_creds
        from mlflow.utils.rest_utils import http_request

        try:
            http_request(get_default_host_creds(uri), "/health", "GET", max_retries=0, timeout=10)
        except MlflowException as error:
            raise UnavailableError("the server in MLFLOW_TRACKING_URI does not answer") from error


def _database(workspace: Workspace) -> Path:
    return workspace.store / "mlflow.db"


def _uri(database: Path) -> str:
    return f"sqlite:///{quote(str(database))}"


def _create(workspace: Workspace) -> None:
    """MLflow builds its tables in many steps, and cannot open a database left half-built."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with replacing(_database(workspace)) as draft:
        SqlAlchemyStore(_uri(draft), artifact_location(workspace)).engine.dispose()


def _follow_move(workspace: Workspace) -> None:
    """A moved or copied workspace would otherwise read and write models at its old place."""
    here = artifact_location(workspace)
    with closing(sqlite3.connect(_database(workspace), timeout=30)) as database, database:
        elsewhere = database.execute(
            "SELECT artifact_location FROM experiments "
            "WHERE artifact_location LIKE ? AND artifact_location != ?",
            [f"file:%{_ARTIFACTS}", here],
        )
        for (old,) in elsewhere.fetchall():
            for table, column in _ADDRESSES:
                database.execute(
                    f"UPDATE {table} SET {column} = :here || substr({column}, length(:old) + 1) "
                    f"WHERE instr({column}, :old) = 1",
                    {"here": here, "old": old},
                )
