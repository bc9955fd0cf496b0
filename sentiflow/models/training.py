"""From a candidate's settings to a calibrated classifier, without a look at the test rows."""

import logging
import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sentiflow.arrays import Floats
from sentiflow.evaluation.metrics import Metrics, measure, merit, rating_scale
from sentiflow.models.calibration import Calibration
from sentiflow.models.classifier import Card, Classifier
from sentiflow.models.family import Examples, Fit, Lesson, family
from sentiflow.params import Params
from sentiflow.settings import CandidateSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    classifier: Classifier
    record: dict[str, Any]
    """How training went: validation metrics, curves, tuning trials, time."""


def train_classifier(
    name: str, params: Params, train: Examples, validation: Examples, labels: list[str]
) -> Trained:
    started = time.perf_counter()
    settings = params.candidates[name]
    train, validation = train.prepared_for(settings), validation.tokenized_by(settings.tokens)
    lesson = Lesson(train, validation, params.training.seed, params.members_of(name))
    trainer = _Trainer(params, rating_scale(labels, params.data.stars))
    settings, trials = trainer.tune(settings, lesson)
    fit, calibration, metrics = trainer.fit(settings, lesson)
    model = fit.refit(train + validation) if fit.refit else fit.model
    card = Card(
        candidate=name,
        family=settings.family,
        labels=labels,
        stars=params.data.stars,
        tokens=train.documents.token_settings,
        longest_ngram=train.documents.longest_ngram,
        calibration=calibration,
    )
    record = {
        "settings": settings.model_dump(exclude={"grid"}, exclude_none=True),
        "train_rows": len(train),
        "validation": metrics,
        "fit_seconds": round(time.perf_counter() - started, 2),
        "curves": fit.curves,
        "facts": fit.facts,
        "trials": trials,
    }
    if folds := params.training.score_folds:
        record["folds"] = trainer.cross_validate(settings, lesson, folds)
    return Trained(Classifier(card, model), record)


@dataclass(frozen=True)
class _Trainer:
    params: Params
    ratings: Floats | None

    def fit(self, settings: CandidateSettings, lesson: Lesson) -> tuple[Fit, Calibration, Metrics]:
        """The fit, its calibration, and its metrics on the validation rows."""
        fit = family(settings.family).fit(settings, lesson)
        scores = fit.model.scores(lesson.validation.documents)
        precision, metric = self.params.training.sure_precision, self.params.selection.metric
        calibration = Calibration.fit(scores, lesson.validation.labels, precision, metric)
        return fit, calibration, self._measure(calibration, scores, lesson.validation)

    def tune(
        self, settings: CandidateSettings, lesson: Lesson
    ) -> tuple[CandidateSettings, list[dict[str, Any]]]:
        if not settings.grid:
            return settings, []
        variants, means = settings.variants(), []
        for number, variant in enumerate(variants, 1):
            log.debug("tuning, trial %d of %d", number, len(variants))
            folds = self.cross_validate(variant, lesson, self.params.training.tuning_folds)
            means.append({key: float(np.mean([fold[key] for fold in folds])) for key in folds[0]})
        tried = list(zip(variants, means, strict=True))
        best, _ = max(tried, key=lambda trial: merit(trial[1], self.params.selection.metric))
        return best, [
            {"settings": variant.model_dump(include=set(settings.grid)), "metrics": metrics}
            for variant, metrics in tried
        ]

    def cross_validate(
        self, settings: CandidateSettings, lesson: Lesson, folds: int
    ) -> list[Metrics]:
        """Folds of the training rows. Each stops and calibrates on the usual validation rows."""
        metrics = []
        for fold in lesson.train.folds(folds):
            inside, outside = map(lesson.train.take, fold)
            fit, calibration, _ = self.fit(settings, replace(lesson, train=inside))
            metrics.append(self._measure(calibration, fit.model.scores(outside.documents), outside))
        return metrics

    def _measure(self, calibration: Calibration, scores: Floats, examples: Examples) -> Metrics:
        decisions = calibration.decide(calibration.probabilities(scores))
        return measure(examples.labels, decisions, self.ratings)
