"""The sections of params.yaml as strict types. That file explains each setting."""

from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator

Share = Annotated[float, Field(gt=0, lt=1)]
Metric = Literal["macro_f1", "accuracy", "mae"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class ColumnSettings(Section):
    text: str | None
    label: str | None


class StarSettings(Section):
    meaning: Literal["classes", "sentiment", "ratings"]
    negative_up_to: float
    positive_from: float


class DataSettings(Section):
    excluded: list[str]
    stars: StarSettings


class CheckSettings(Section):
    min_rows: PositiveInt
    min_rows_per_class: Annotated[int, Field(ge=3)]
    max_class_share: Share


class SplitSettings(Section):
    test: Share
    validation: Share
    max_validation_rows: PositiveInt
    group: str | None
    seed: Annotated[int, Field(ge=0)]

    @model_validator(mode="after")
    def _leaves_rows_to_train_on(self) -> Self:
        if self.test + self.validation > 0.8:
            raise ValueError("test and validation must leave at least 0.2 for training")
        return self


class TokenSettings(Section):
    punctuation: bool
    stop_words: Literal["keep", "drop", "drop-all"]
    stem: bool
    toktok: bool = False


class FeatureSettings(Section):
    longest_ngram: Annotated[int, Field(ge=1, le=5)]


class TrainingSettings(Section):
    seed: Annotated[int, Field(ge=0)]
    tuning_folds: Annotated[int, Field(ge=2)]
    score_folds: Annotated[int, Field(ge=2)] | None
    sure_precision: Share


class SelectionSettings(Section):
    metric: Metric


class GateSettings(Section):
    significance: Share
    must_pass: str
    approval: Literal["automatic", "manual"]


class ReportSettings(Section):
    slice_by: list[str] = []


class InboxSettings(Section):
    folder: str
    settle_seconds: Annotated[float, Field(ge=0)]


class RegistrySettings(Section):
    name: Annotated[str, Field(pattern=r"^[\w.-]+$")]


class CandidateSettings(Section):
    """What every candidate has. Each model family adds its own settings in a subclass."""

    family: str
    max_rows: PositiveInt | None = None
    max_train_tokens: PositiveInt | None = None
    tokens: TokenSettings | None = None
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}

    def named_members(self) -> list[str]:
        """The other candidates that this one is built from."""
        return []

    def named_files(self) -> list[str]:
        """Files or folders outside the pipeline that it may read."""
        return []

    def variants(self) -> list[Self]:
        """These settings at each point of the grid."""
        fixed: dict[str, Any] = self.model_dump() | {"grid": {}}
        points = (
            dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())
        )
        return [self.model_validate(fixed | point) for point in points]
