"""Move the champion: through the gate, or by hand."""

import json
from dataclasses import asdict

from sentiflow.errors import SentiflowError
from sentiflow.evaluation.gate import Verdict
from sentiflow.params import Params
from sentiflow.registry.history import Move, locked_history, read_history
from sentiflow.registry.trial import Trial, rules_digest
from sentiflow.registry.versions import CHALLENGER, Registry, Version


def is_settled(registry: Registry, version: Version, params: Params) -> bool:
    """A version faces one champion once under the same rules, and none after a rollback."""
    history, verdict = read_history(registry), version.verdict
    if history.champion is None:
        return False
    if version.number in {history.champion.number, *history.withdrawn()}:
        return True
    if verdict is None or verdict["promote"]:
        return False
    rules = rules_digest(registry.workspace, params)
    return (verdict["against"], verdict["rules"]) == (history.champion.number, rules)


def gate(registry: Registry, challenger: Version, params: Params) -> Verdict:
    rules = rules_digest(registry.workspace, params)
    while True:
        # Scoring can take minutes, and a rollback must not wait for it. So the verdict is reached
        # without the lock, and counts only if the champion has not moved meanwhile.
        before = read_history(registry)
        verdict = Trial(registry, challenger, params).verdict(before)
        with locked_history(registry) as history:
            if history.moves != before.moves:
                continue
            if not verdict.promote:
                registry.set_alias(CHALLENGER, challenger)
            against = history.champion and history.champion.number
            occasion = {"against": against, "rules": rules, "moves_before": len(history.moves)}
            registry.tag(challenger, "verdict", json.dumps(asdict(verdict) | occasion))
            if verdict.promote:
                history.crown(challenger, "gate", verdict.reason, verdict.evidence)
            return verdict


def promote(registry: Registry, version: Version, reason: str) -> Move:
    registry.load(version)  # one that does not load must not become champion
    with locked_history(registry) as history:
        if history.champion and history.champion.number == version.number:
            raise SentiflowError(f"version {version.number} is the champion already")
        evidence = version.verdict["evidence"] if version.verdict else {}
        return history.crown(version, "promote", reason, evidence)


def rollback(registry: Registry, reason: str) -> Move:
    with locked_history(registry) as history:
        if (number := history.predecessor()) is None:
            raise SentiflowError("there is no earlier champion to go back to")
        version = registry.find(str(number))
        registry.load(version)
        return history.crown(version, "rollback", reason, {})
