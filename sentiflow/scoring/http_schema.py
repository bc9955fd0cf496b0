"""What the server accepts, and the shapes that its OpenAPI document promises."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from sentiflow.scoring.explanation import Phrase

MOST_BYTES = 2_000_000
MOST_TEXTS = 1_000
MOST_CHARACTERS = 100_000
MOST_CHARACTERS_TO_EXPLAIN = 20_000


class PredictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    texts: list[Annotated[str, Field(max_length=MOST_CHARACTERS)]] = Field(
        max_length=MOST_TEXTS, fail_fast=True, examples=[["Loved it", "Broke in a week"]]
    )


class ExplainRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str = Field(max_length=MOST_CHARACTERS_TO_EXPLAIN, examples=["Lovely, but slow"])


class Identity(BaseModel):
    version: int | None = Field(description="In the registry; null if it is not from there.")
    model: str


class Verdict(BaseModel):
    label: str
    confidence: float
    unsure: bool = Field(description="The confidence is too low to act on.")
    probabilities: dict[str, float]
    rating: float | None = Field(None, description="Present where labels are ratings.")


class PredictAnswer(Identity):
    predictions: list[Verdict]


class ExplainAnswer(Identity, Verdict):
    text: str = Field(description="The review without markup. Spans count its code points.")
    phrases: list[Phrase]


class Readiness(Identity):
    labels: list[str]
    trouble: str | None = Field(description="Why the registry is not being followed just now.")


class Refusal(BaseModel):
    detail: str


Responses = dict[int | str, dict[str, Any]]

TEXT: Responses = {200: {"content": {"text/plain": {}}}}
_REFUSALS = {
    400: "The body cannot be decoded.",
    401: "The token is missing or wrong.",
    403: "A server with no token was called by a name that is not loopback's.",
    413: f"The body is over {MOST_BYTES:,} bytes.",
    422: "The body is not the JSON described, or is past a limit.",
    503: "Too much work is waiting. Retry after the seconds in Retry-After.",
}


def refusals(*statuses: int) -> Responses:
    return {status: {"model": Refusal, "description": _REFUSALS[status]} for status in statuses}
