"""The candidate that stands in for the winner wherever it would have to be fitted many times."""

from collections.abc import Callable
from typing import TypeVar

from sentiflow.files import read_json
from sentiflow.models.family import LeftOutError
from sentiflow.params import Params, default_params
from sentiflow.settings import CandidateSettings
from sentiflow.workspace import Workspace

Result = TypeVar("Result")

# These families are quick to fit again, and need no validation rows to know when to stop.
_QUICK = ("nb_logistic", "encoder")
_ALWAYS_THERE = "nblr"


def with_stand_in(
    workspace: Workspace, params: Params, work: Callable[[CandidateSettings], Result]
) -> tuple[str, Result]:
    """Use whichever did better on the last run's validation rows. Gives its name too."""
    ranking = read_json(workspace.selection)["candidates"] if workspace.selection.exists() else []
    candidates = default_params().candidates | params.candidates
    quick = [name for name, settings in candidates.items() if settings.family in _QUICK]
    best = next((name for name in ranking if name in quick), _ALWAYS_THERE)
    try:
        return best, work(candidates[best])
    except LeftOutError:  # the data has outgrown the encoder since, or it cannot be downloaded
        return _ALWAYS_THERE, work(candidates[_ALWAYS_THERE])
