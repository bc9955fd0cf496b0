"""Make a folder a workspace, and keep it to one writer at a time."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from dvc.exceptions import InitError
from dvc.repo import Repo
from filelock import FileLock, Timeout

from sentiflow.errors import SentiflowError
from sentiflow.files import write_atomically
from sentiflow.tasks.link import link_installation
from sentiflow.tasks.migrate import migrate
from sentiflow.workspace import Workspace
from sentiflow.yaml_files import TEMPLATES

log = logging.getLogger(__name__)

_TEMPLATES = {
    "dvc.yaml": "dvc.yaml.in",
    "params.yaml": "params.yaml.in",
    ".dvcignore": "dvcignore.in",
    "data/.gitignore": "data.gitignore.in",
}
_NEARLY_NOTHING = 2**20
_SELF_IGNORING = (".sentiflow", "mlflow")


@contextmanager
def writing_to(workspace: Workspace) -> Iterator[None]:
    _refuse_foreign_files(workspace)
    # The system releases this lock however the process ends.
    lock = FileLock(workspace.local / "run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another run in this workspace to finish")
        lock.acquire()
    try:
        _create_missing(workspace)
        migrate(workspace)
        link_installation(workspace)
        yield
    except Exception as error:
        # Each library reports a full disk in its own way, and few of them plainly.
        if (
            "No space left" in str(error)
            or shutil.disk_usage(workspace.root).free < _NEARLY_NOTHING
        ):
            raise OSError("the disk is full; make room (`dvc gc` helps) and run again") from error
        raise
    finally:
        lock.release()


def _refuse_foreign_files(workspace: Workspace) -> None:
    graph = workspace.graph
    if graph.exists() and b"sentiflow stage" not in graph.read_bytes():
        raise SentiflowError(f"{graph} is another project's; name a new folder with --workspace")
    if graph.exists() or (workspace.local / "bin").exists():
        return
    for path in [*workspace.rebuilt, workspace.batches, workspace.store]:
        if path.is_file() or any(path.glob("*")):
            raise SentiflowError(
                f"{path} is not Sentiflow's, and a run would overwrite it; "
                "name a new folder with --workspace"
            )


def _create_missing(workspace: Workspace) -> None:
    for name, template in _TEMPLATES.items():
        if not (workspace.root / name).exists():
            content = (TEMPLATES / template).read_bytes()
            write_atomically(workspace.root / name, content)
    for folder in _SELF_IGNORING:
        if not (workspace.root / folder / ".gitignore").exists():
            write_atomically(workspace.root / folder / ".gitignore", b"*\n")
    if not (workspace.root / ".dvc").exists():
        _start_dvc(workspace)


def _start_dvc(workspace: Workspace) -> None:
    root = str(workspace.root)
    logging.getLogger("dvc.repo.init").disabled = True
    try:
        repo = Repo.init(root, subdir=not (workspace.root / ".git").exists())
    except InitError:  # not under git, or ignored by it
        repo = Repo.init(root, no_scm=True)
    with repo, repo.config.edit() as config:
        config["core"].update(analytics=False, check_update=False)
