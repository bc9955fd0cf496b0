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
    """A version faces the same rules once, and never again after it has been champion."""
    if read_history(registry).has_reigned(version):
        return True
    verdict, rules = version.verdict, rules_digest(registry.workspace, params)
    return verdict is not None and not verdict["promote"] and verdict["rules"] == rules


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
            registry.tag(challenger, "verdict", json.dumps(asdict(verdict) | {"rules": rules}))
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
