"""All that a challenger must get past to become champion."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from sentiflow.evaluation.answers import Answers
from sentiflow.evaluation.gate import Verdict, judge
from sentiflow.files import digest, digest_of_values
from sentiflow.params import Params
from sentiflow.parquet import read_rows
from sentiflow.registry.history import History
from sentiflow.registry.versions import Registry, Version
from sentiflow.scoring.must_pass import failed_examples, must_pass_file
from sentiflow.scoring.predictor import Predictor
from sentiflow.workspace import Workspace


def rules_digest(workspace: Workspace, params: Params) -> str:
    must_pass = must_pass_file(workspace, params)
    examples = digest(must_pass) if must_pass else False
    return digest_of_values(params.gate.model_dump(), params.selection.metric, examples)


def unseen_rows(workspace: Workspace) -> pl.DataFrame:
    """The test rows. A text counts once, however often it was pasted."""
    rows = read_rows(workspace.split("test"), "text", "label", "repeat_key")
    return rows.unique("repeat_key", keep="first", maintain_order=True)


def predictor_of(registry: Registry, version: Version) -> Predictor:
    return Predictor(registry.load(version), version.number, cache=registry.workspace.cache)


@dataclass
class Trial:
    registry: Registry
    challenger: Version
    params: Params

    def verdict(self, history: History) -> Verdict:
        champion = history.champion
        if champion is None:
            return self._unopposed("There was no champion to beat.")
        if champion.on_sample and not self.challenger.on_sample and not history.withdrawn():
            return self._unopposed("The champion had only been trained on the sample.")
        if self.challenger.on_sample and not champion.on_sample:
            return Verdict(False, "A model of the sample never replaces one of your own data.")

        verdict = self._against(champion)
        if objection := verdict.promote and self._objection(history):
            return replace(verdict, promote=False, reason=f"{verdict.reason} {objection}")
        return verdict

    def _unopposed(self, reason: str) -> Verdict:
        return Verdict(True, " ".join(filter(None, [reason, self._must_pass_fault()])))

    def _against(self, rival: Version) -> Verdict:
        if (
            rival.on_sample != self.challenger.on_sample
            or rival.tags["baseline"] != self.challenger.tags["baseline"]
        ):
            return Verdict(True, "New baseline: the split or the kind of labels has changed.")
        predictor = predictor_of(self.registry, rival)
        verdict = judge(
            self._rows["label"],
            predictor.predict(self._rows["text"]).answers,
            self._answers,
            self.params.selection.metric,
            self.params.gate.significance,
        )
        if verdict.promote:
            return verdict
        trained_on = self.registry.provenance(rival)["corpus"]["batches"]
        if excluded := sorted(set(trained_on) & set(self.params.data.excluded)):
            doubt = f"The champion learned from the excluded batch {excluded[0]}"
        elif predictor.labels != self._predictor.labels:
            doubt = "Its labels differ from the champion's"
        else:
            return verdict
        return replace(verdict, reason=f"{verdict.reason} {doubt}; to replace it, {self._by_hand}.")

    def _objection(self, history: History) -> str | None:
        if fault := self._must_pass_fault():
            return fault
        # Or a few new rows would bring back what is in effect the model that someone rolled back.
        for number in sorted(history.withdrawn(since_last_promotion=True)):
            if not self._against(self.registry.find(str(number))).promote:
                return f"But it is no better than version {number}, which was rolled back."
        if self.params.gate.approval == "manual":
            return f"It awaits approval: {self._by_hand}."
        return None

    def _must_pass_fault(self) -> str | None:
        path = must_pass_file(self.registry.workspace, self.params)
        if not (path and (failed := failed_examples(self._predictor, path))):
            return None
        lines = ", ".join(str(line) for line in failed[:10])
        return f"But it fails {len(failed)} must-pass example(s): {path.name}, line {lines}."

    @property
    def _by_hand(self) -> str:
        return f"run `sentiflow promote {self.challenger.number}`"

    @cached_property
    def _predictor(self) -> Predictor:
        return predictor_of(self.registry, self.challenger)

    @cached_property
    def _rows(self) -> pl.DataFrame:
        return unseen_rows(self.registry.workspace)

    @cached_property
    def _answers(self) -> Answers:
        return self._predictor.predict(self._rows["text"]).answers
