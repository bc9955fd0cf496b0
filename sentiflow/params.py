"""Read and edit params.yaml."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationError, model_validator

from sentiflow import settings
from sentiflow.errors import SentiflowError
from sentiflow.files import write_atomically
from sentiflow.models.family import family
from sentiflow.settings import CandidateSettings
from sentiflow.yaml_files import TEMPLATES, edited_yaml, read_yaml, set_value

TEMPLATE = TEMPLATES / "params.yaml.in"


def _typed_by_family(entry: Any) -> CandidateSettings:
    if not isinstance(entry, dict) or not isinstance(entry.get("family"), str):
        raise ValueError("needs a `family`")
    candidate = family(entry["family"]).Settings.model_validate(entry)
    candidate.variants()  # so that a bad value in the grid is refused now
    return candidate


CandidateName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$")]
Candidate = Annotated[SerializeAsAny[CandidateSettings], BeforeValidator(_typed_by_family)]


class Params(settings.Section):
    format: Literal[1]
    models: list[str] = Field(min_length=1)
    columns: settings.ColumnSettings
    data: settings.DataSettings
    checks: settings.CheckSettings
    split: settings.SplitSettings
    tokens: settings.TokenSettings
    features: settings.FeatureSettings
    training: settings.TrainingSettings
    selection: settings.SelectionSettings
    gate: settings.GateSettings
    report: settings.ReportSettings = Field(default_factory=settings.ReportSettings)
    inbox: settings.InboxSettings
    registry: settings.RegistrySettings
    candidates: dict[CandidateName, Candidate]

    def members_of(self, name: str) -> dict[str, CandidateSettings]:
        return {member: self.candidates[member] for member in self.candidates[name].named_members()}

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        members = [name for each in self.candidates.values() for name in each.named_members()]
        for name in [*self.models, *members]:
            if name not in self.candidates:
                raise ValueError(f"no candidate is named {name!r}: {', '.join(self.candidates)}")
        if len(set(self.models)) < len(self.models):
            raise ValueError("`models` names a candidate twice")
        return self

    @model_validator(mode="after")
    def _mae_has_a_scale(self) -> Self:
        if self.selection.metric == "mae" and self.data.stars.meaning != "ratings":
            raise ValueError("the metric mae needs labels that are ratings (--stars ratings)")
        return self


def default_params() -> Params:
    return parse_params(TEMPLATE.read_bytes())


def load_params(path: Path, changes: Mapping[str, Any] | None = None) -> Params:
    """The settings in a file, or the defaults where it does not exist yet."""
    source = path.read_bytes() if path.exists() else TEMPLATE.read_bytes()
    return parse_params(_edited(source, changes) if changes else source)


def update_params(path: Path, changes: Mapping[str, Any]) -> None:
    """Set values by dotted key, such as `split.group`, and keep the user's comments."""
    if changes and load_params(path, changes) != load_params(path):
        write_atomically(path, _edited(path.read_bytes(), changes))


@lru_cache(maxsize=8)  # every stage asks, before and after it runs
def parse_params(source: bytes) -> Params:
    try:
        return Params.model_validate(read_yaml(source, "params.yaml"))
    except ValidationError as error:
        faults = "; ".join(_describe(fault) for fault in error.errors())
        raise SentiflowError(f"params.yaml: {faults}") from error


def _describe(fault: Mapping[str, Any]) -> str:
    key = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"{key} is not a setting"
    message = fault["msg"].removeprefix("Value error, ")
    if not isinstance(fault["input"], dict):
        message += f", not {fault['input']!r}"
    return f"{key}: {message}" if key else str(message)


def _edited(source: bytes, changes: Mapping[str, Any]) -> bytes:
    parse_params(source)

    def change(document: Any) -> None:
        for key, value in changes.items():
            *parents, last = key.split(".")
            set_value(reduce(getitem, parents, document), last, value)

    return edited_yaml(source, change)
