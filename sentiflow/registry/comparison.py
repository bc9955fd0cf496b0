"""Two versions side by side: metrics with intervals, and what changed between them."""

from typing import Any

import polars as pl

from sentiflow.evaluation.answers import Answers
from sentiflow.evaluation.gate import compare
from sentiflow.evaluation.intervals import intervals
from sentiflow.files import read_json
from sentiflow.nested import flattened
from sentiflow.params import parse_params
from sentiflow.registry.trial import predictor_of, unseen_rows
from sentiflow.registry.versions import Registry, Version

_REVIEWS_LISTED = 50
_SHAPING = {"data", "split", "tokens", "features", "training", "selection"}


def compare_versions(registry: Registry, old: Version, new: Version) -> dict[str, Any]:
    before, after = registry.provenance(old), registry.provenance(new)
    was, now = _settings(old, before["params"]), _settings(new, after["params"])
    old_batches, new_batches = before["corpus"]["batches"], after["corpus"]["batches"]
    comparison: dict[str, Any] = {
        "versions": [old.summary(), new.summary()],
        "settings": {
            key: [was.get(key), now.get(key)] for key in was | now if was.get(key) != now.get(key)
        },
        "data": {
            "rows": [before["corpus"]["rows"]["kept"], after["corpus"]["rows"]["kept"]],
            "added": [name for name in new_batches if name not in old_batches],
            "removed": [name for name in old_batches if name not in new_batches],
        },
    }
    # Under another split, or on the sample, either version may have trained on today's test rows.
    today = read_json(registry.workspace.corpus_summary)["baseline"]
    if old.tags["baseline"] == new.tags["baseline"] == today and old.on_sample == new.on_sample:
        rows = unseen_rows(registry.workspace)
        first, second = (
            predictor_of(registry, v).predict(rows["text"]).answers for v in (old, new)
        )
        comparison |= _on_unseen_rows(rows, first, second)
    return comparison


def _settings(version: Version, params_yaml: str) -> dict[str, Any]:
    """Those that shaped this version: of the candidates, only its own and its members'."""
    params = parse_params(params_yaml.encode())
    settings = params.model_dump(include=_SHAPING)
    settings["model"] = params.candidates[version.candidate].model_dump(exclude_defaults=True)
    for name, member in params.members_of(version.candidate).items():
        settings["model"][name] = member.model_dump(exclude_defaults=True)
    return flattened(settings | {"code_version": version.tags["code_version"]}, ".")


def _on_unseen_rows(rows: pl.DataFrame, old: Answers, new: Answers) -> dict[str, Any]:
    differences, _ = compare(rows["label"], old, new)
    ranges = [intervals(rows["label"], answers) for answers in (old, new)]
    metrics = {
        name: {
            "values": [difference.champion, difference.challenger],
            "intervals": [each[name] for each in ranges],
            "p_value": min(1.0, 2 * min(difference.p_better, difference.p_worse)),
        }
        for name, difference in differences.items()
    }
    answered = rows.select("text", "label", was=old.labels, now=new.labels)
    right_before, right_now = pl.col("was") == pl.col("label"), pl.col("now") == pl.col("label")
    changes = {
        "fixed": answered.filter(~right_before, right_now),
        "broken": answered.filter(right_before, ~right_now),
    }
    return {"rows": rows.height, "metrics": metrics} | {
        name: {"count": found.height, "reviews": found.head(_REVIEWS_LISTED).to_dicts()}
        for name, found in changes.items()
    }
