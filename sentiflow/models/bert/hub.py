"""Find an encoder's files: in a folder, in the Hugging Face cache, or else on the hub."""

import logging
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RemoteEntryNotFoundError
from huggingface_hub.utils import disable_progress_bars, validate_repo_id  # type: ignore[attr-defined]

from sentiflow.errors import SentiflowError
from sentiflow.models.family import OutageError

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 4
_REFUSED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)


def find_file(model: str, name: str) -> Path:
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / name).is_file():
            raise SentiflowError(f"the encoder folder {model} has no {name}")
        return folder / name
    try:
        validate_repo_id(model)
    except HFValidationError:
        raise SentiflowError(f"the encoder {model!r} is neither a folder nor a hub name") from None
    # A cached copy is never refreshed: the same settings keep giving the same model.
    cached = try_to_load_from_cache(model, name)
    return Path(cached if isinstance(cached, str) else _download(model, name))


def _download(model: str, name: str) -> str:
    try:
        # A download retries for minutes, so first ask once whether anyone is there.
        found = get_hf_file_metadata(hf_hub_url(model, name), timeout=_PATIENCE_SECONDS)
        if megabytes := (found.size or 0) // 10**7 * 10:
            log.info(f"Downloading {model} from the Hugging Face hub, once (about {megabytes} MB)")
        with disable_progress_bars():
            return str(hf_hub_download(model, name))
    except RemoteEntryNotFoundError:
        raise SentiflowError(f"the encoder {model} has no {name}") from None
    except Exception as error:  # the hub's client passes on those of its HTTP library
        if isinstance(error, HfHubHTTPError) and error.response.status_code in _REFUSED:
            raise SentiflowError(
                f"the encoder {model!r} is neither a folder nor a model that the hub offers you"
            ) from error
        raise OutageError(
            f"could not download {model} from the Hugging Face hub ({type(error).__name__}); "
            "run again when online, or name a folder that holds the encoder"
        ) from error
