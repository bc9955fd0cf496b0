"""Hash the code that each stage imports, so that an edit reruns just the stages that it touches."""

import ast
import shutil
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import sentiflow
from sentiflow.files import digest, digest_of_values
from sentiflow.params import Params
from sentiflow.settings import CandidateSettings
from sentiflow.tasks.stages import PER_CANDIDATE, SHARED
from sentiflow.workspace import Workspace


def run(workspace: Workspace, params: Params) -> None:
    fingerprints = {stage: _code_digest([f"sentiflow.tasks.{stage}"]) for stage in SHARED}
    pages = Path(sentiflow.__file__).parent / "reporting" / "page"
    fingerprints["report"] = digest_of_values(fingerprints["report"], digest(pages))
    for name in params.models:
        members = list(params.members_of(name).values())
        parts = [params.candidates[name], *members]
        families = [f"sentiflow.models.{part.family}" for part in parts]
        # An outage leaves a new note each time, so the next run never finds it in the cache.
        files = [workspace.outages / name, *_named_files(workspace, parts)]
        inputs = [each.model_dump() for each in members], digest(*filter(Path.exists, files))
        for stage in PER_CANDIDATE:
            code = _code_digest([f"sentiflow.tasks.{stage}", *families])
            fingerprints[f"{stage}@{name}"] = digest_of_values(code, inputs)
    shutil.rmtree(workspace.code, ignore_errors=True)
    workspace.code.mkdir(parents=True)
    for stage, fingerprint in fingerprints.items():
        (workspace.code / stage).write_text(fingerprint)


def refresh_for_named_files(workspace: Workspace, params: Params) -> None:
    """DVC does not watch a file of word vectors or an encoder's folder, so look before it does."""
    if any(map(Path.exists, _named_files(workspace, params.candidates.values()))):
        run(workspace, params)


def _named_files(workspace: Workspace, candidates: Iterable[CandidateSettings]) -> list[Path]:
    names = [name for candidate in candidates for name in candidate.named_files()]
    return [workspace.root / Path(name).expanduser() for name in names]


def code_version() -> str:
    """The release, and a hash that also tells edited copies of it apart."""
    stages = [f"sentiflow.tasks.{stage}" for stage in (*SHARED, *PER_CANDIDATE)]
    folder = Path(sentiflow.__file__).parent / "models"
    families = [f"sentiflow.models.{file.stem}" for file in folder.glob("*.py")]
    return f"{version('sentiflow')}+{_code_digest([*stages, *families])[:8]}"


def _code_digest(modules: Iterable[str]) -> str:
    found, waiting = {}, list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and (file := _source_file(module)):
            found[module] = digest(file)
            waiting += _imports(file.read_bytes())
    return digest_of_values(found)


def _source_file(module: str) -> Path | None:
    top, *parts = module.split(".")
    if top != "sentiflow" or not parts:
        return None
    # In a checkout, tasks/ lies beside the library rather than inside it.
    root = Path(__file__).parents[1] if parts[0] == "tasks" else Path(sentiflow.__file__).parent
    files = root.joinpath(*parts).with_suffix(".py"), root.joinpath(*parts, "__init__.py")
    return next((file for file in files if file.is_file()), None)


@cache
def _imports(source: bytes) -> list[str]:
    """Every name that may be a module, also where it is imported inside a function."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names
