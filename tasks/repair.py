"""Mend what a crash, a full disk or a slip of the hand did to the files that DVC looks after."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from dvc.dvcfile import Lockfile
from dvc.repo import Repo
from dvc.rwlock import RWLOCK_FILE
from dvc.utils.strictyaml import YAMLSyntaxError, YAMLValidationError
from dvc_data.hashfile.db import HashFileDB
from dvc_objects.errors import ObjectFormatError

from sentiflow.corpus.batches import Batch, list_batches
from sentiflow.files import read_json
from sentiflow.workspace import Workspace

_UNREADABLE = (YAMLSyntaxError, YAMLValidationError)


def repair(workspace: Workspace, repo: Repo) -> None:
    """Call with DVC's lock held."""
    # DVC trusts any read-only cache file. Its plain check rehashes one whose size or time changed.
    cache = repo.cache.local
    cache.check = partial(HashFileDB.check, cache)
    # A folder's listing that does not parse is never checked, and so never replaced.
    for listing in Path(cache.path).glob("*/*.dir"):
        with suppress(ObjectFormatError):
            cache.check(listing.parent.name + listing.name)
    _drop_torn_records(workspace, repo)
    for batch in list_batches(workspace.batches):
        _secure(batch, repo)


def _drop_torn_records(workspace: Workspace, repo: Repo) -> None:
    """DVC rewrites these in place. The run cache gives back all that dvc.lock said."""
    try:
        Lockfile(repo, str(workspace.root / "dvc.lock")).load()
    except _UNREADABLE:
        (workspace.root / "dvc.lock").unlink()
    claims = Path(repo.tmp_dir, RWLOCK_FILE)
    try:
        read_json(claims)
    except (OSError, ValueError):
        claims.unlink(missing_ok=True)


def _secure(batch: Batch, repo: Repo) -> None:
    """A batch lies in the workspace and in the cache. Either copy restores the other."""
    pointer = batch.folder.with_suffix(".dvc")
    try:
        stage = repo.stage.load_one(str(pointer)) if pointer.exists() else None
    except _UNREADABLE:
        stage = None
    if stage and not stage.changed():
        return
    if batch.is_intact():
        pointer.unlink(missing_ok=True)
        repo.add(str(batch.folder))
    elif stage and stage.outs_cached():
        repo.checkout([str(pointer)], force=True)
