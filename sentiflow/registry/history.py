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

    def has_reigned(self, version: Version) -> bool:
        return any(move.version == version.number for move in self.moves)

    def predecessor(self) -> int | None:
        """Where a rollback leads. Each further one goes another step back."""
        line: list[int] = []
        for move in self.moves:
            line = line[:-1] if move.kind == "rollback" else [*line, move.version]
        return line[-2] if len(line) > 1 else None

    def withdrawn(self) -> set[int]:
        """The versions that someone took back since the last step forward."""
        taken_back: set[int] = set()
        for move in self.moves:
            if move.previous and (move.kind == "rollback" or move.version < move.previous):
                taken_back = {*taken_back, move.previous} - {move.version}
            else:
                taken_back = set()
        return taken_back

    def _catch_up(self) -> None:
        """The alias is the truth. If it moved without a record, write one now."""
        champion = self.champion
        if champion is None or (self.moves and self.moves[-1].version == champion.number):
            return
        verdict = champion.verdict
        if verdict and verdict["promote"] and not self.has_reigned(champion):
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
