"""Every move of the champion alias: when, why and on what evidence. Kept in the registry itself."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from filelock import FileLock

from sentiflow.registry.versions import CHALLENGER, CHAMPION, Registry, Version

Kind = Literal["gate", "promote", "rollback", "outside"]

_TAG = "history.v1."


@dataclass(frozen=True)
class Move:
    at: str
    kind: Kind
    version: int
    model: str
    previous: int | None
    reason: str
    evidence: dict[str, Any] = field(default_factory=dict)

    @property
    def is_step_back(self) -> bool:
        to_older = self.version < (self.previous or 0)
        return self.kind == "rollback" or (to_older and self.kind != "gate")


class History:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        tags = registry.model_tags()
        self.moves = [Move(**json.loads(tags[key])) for key in sorted(tags) if key.startswith(_TAG)]
        self.champion = registry.aliased(CHAMPION)
        self._catch_up()

    def crown(self, version: Version, kind: Kind, reason: str, evidence: dict[str, Any]) -> Move:
        self._registry.set_alias(CHAMPION, version)
        self.champion = version
        return self._record(version, kind, reason, evidence)

    def predecessor(self) -> int | None:
        """Where a rollback leads. Each further one goes another step back."""
        line: list[int] = []
        for move in self.moves:
            while move.kind == "rollback" and line[-1:] not in ([], [move.version]):
                line.pop()
            line.append(move.version)
        existing = self._registry.numbers() - set(line[-1:])
        return next((number for number in reversed(line) if number in existing), None)

    def withdrawn(self, *, since_last_promotion: bool = False) -> set[int]:
        """The versions that someone took back, and has not brought back since."""
        taken_back: set[int] = set()
        for move in self.moves:
            taken_back.discard(move.version)
            if move.previous and move.is_step_back:
                taken_back.add(move.previous)
            elif since_last_promotion:
                taken_back.clear()
        return taken_back & self._registry.numbers() if taken_back else set()

    def _catch_up(self) -> None:
        """The alias is the truth. If it moved without a record, write one now."""
        champion = self.champion
        if champion is None or (self.moves and self.moves[-1].version == champion.number):
            return
        verdict = champion.verdict
        # A promotion that was cut short just after it had moved the alias.
        if verdict and verdict["promote"] and verdict["moves_before"] == len(self.moves):
            self._record(champion, "gate", verdict["reason"], verdict["evidence"])
        else:
            self._record(champion, "outside", "Moved in MLflow; noticed at this time.", {})

    def _record(self, version: Version, kind: Kind, reason: str, evidence: dict[str, Any]) -> Move:
        now, registry = datetime.now(UTC), self._registry
        previous = self.moves[-1].version if self.moves else None
        at = now.isoformat(timespec="seconds")
        move = Move(at, kind, version.number, version.candidate, previous, reason, evidence)
        key = f"{_TAG}{len(self.moves):06}.{now:%Y%m%dT%H%M%S}"
        registry.client.set_registered_model_tag(registry.name, key, json.dumps(asdict(move)))
        self.moves.append(move)
        if (challenger := registry.aliased(CHALLENGER)) and challenger.number == version.number:
            registry.client.delete_registered_model_alias(registry.name, CHALLENGER)
        return move


@contextmanager
def locked_history(registry: Registry) -> Iterator[History]:
    """No other process of this workspace moves the champion meanwhile. Hold it briefly."""
    with FileLock(registry.workspace.local / "champion.lock"):
        yield History(registry)


def read_history(registry: Registry) -> History:
    with locked_history(registry) as history:
        return history
