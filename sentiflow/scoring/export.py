"""A model as a folder that scores anywhere, with nothing of the workspace."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sentiflow.errors import SentiflowError
from sentiflow.files import read_json, write_json
from sentiflow.registry.packaging import write_package
from sentiflow.scoring.loading import EXPORT_NOTE, is_export
from sentiflow.scoring.predictor import Predictor


def write_export(predictor: Predictor, folder: Path) -> None:
    """The folder appears whole. It may take the place of an earlier export, and of nothing else."""
    folder = folder.expanduser().resolve()
    if folder.exists() and not _is_replaceable(folder):
        raise SentiflowError(f"{folder} holds something other than an export; name a new folder")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent) as scratch:
        classifier, draft = Path(scratch, "classifier"), Path(scratch, "draft")
        predictor.classifier.save(classifier)
        write_package(classifier, draft)
        contents = sorted([EXPORT_NOTE, *(path.name for path in draft.iterdir())])
        note = {"version": predictor.version, "model": predictor.name, "contents": contents}
        write_json(draft / EXPORT_NOTE, note)
        if folder.exists():
            folder.rename(Path(scratch, "earlier"))
        draft.rename(folder)


def _is_replaceable(folder: Path) -> bool:
    note = folder / EXPORT_NOTE
    ours = read_json(note).get("contents", []) if is_export(folder) and note.is_file() else []
    return folder.is_dir() and all(path.name in [*ours, "__pycache__"] for path in folder.iterdir())
