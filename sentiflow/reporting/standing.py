"""Where a run's winner stands in the registry, and how it got there."""

from typing import Any

from sentiflow.registry.comparison import compare_versions
from sentiflow.registry.history import read_history
from sentiflow.registry.versions import Registry


def standing(registry: Registry, number: int | None) -> dict[str, Any]:
    """`number` is the winner's version. An experiment has none."""
    history = read_history(registry)
    existing = registry.numbers()
    version = registry.find(str(number)) if number in existing else None
    verdict = version and version.verdict
    comparison = None
    if version and verdict and verdict["against"] in existing:
        comparison = compare_versions(registry, registry.find(str(verdict["against"])), version)
    is_champion = bool(history.champion) and history.moves[-1].version == number
    return {
        "version": version and number,
        "champion": history.champion,
        "is_champion": is_champion,
        "withdrawn": number in history.withdrawn(),
        "reason": history.moves[-1].reason if is_champion else verdict and verdict["reason"],
        "moves": history.moves,
        "comparison": comparison,
    }
