"""Hold a new version against the champion, and move the alias if it has earned that."""

import json
from dataclasses import asdict

import polars as pl
from filelock import FileLock

from sentiflow.evaluation.gate import Answers, Verdict, judge
from sentiflow.params import Params
from sentiflow.registry.versions import CHALLENGER, CHAMPION, Registry, Version
from sentiflow.scoring.predictor import Predictor


def gate(registry: Registry, challenger: Version, params: Params) -> Verdict:
    # Held from reading the champion to moving the alias, or the worse of two rivals could win.
    with FileLock(registry.workspace.local / "promotion.lock"):
        champion = registry.aliased(CHAMPION)
        verdict = _verdict(registry, champion, challenger, params)
        registry.set_alias(CHAMPION if verdict.promote else CHALLENGER, challenger)
        registry.tag(challenger, "verdict", json.dumps(asdict(verdict)))
    return verdict


def _verdict(
    registry: Registry, champion: Version | None, challenger: Version, params: Params
) -> Verdict:
    if champion is None or champion.number == challenger.number:
        return Verdict(True, "There was no champion to beat.")
    if champion.tags["data"] != challenger.tags["data"]:
        if challenger.tags["data"] == "sample":
            return Verdict(False, "A model of the sample never replaces one of your own data.")
        return Verdict(True, "The champion had only been trained on the sample.")
    if champion.tags["baseline"] != challenger.tags["baseline"]:
        return Verdict(True, "New baseline: the split or the meaning of labels has changed.")

    # A text counts once, however often it was pasted.
    test = pl.read_parquet(
        registry.workspace.split("test"), columns=["text", "label", "repeat_key"]
    )
    test = test.unique("repeat_key", keep="first", maintain_order=True)

    def answers(version: Version) -> Answers:
        predictor = Predictor(registry.load(version), cache=registry.workspace.cache)
        predictions = predictor.predict(test["text"])
        return Answers(pl.Series(predictions.labels), predictions.ratings)

    metric, significance = params.selection.metric, params.gate.significance
    return judge(test["label"], answers(champion), answers(challenger), metric, significance)
