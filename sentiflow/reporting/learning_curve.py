"""Would more labels help? Fit on less and less of the training rows, and see what is lost."""

from dataclasses import dataclass

import polars as pl

from sentiflow.evaluation.answers import Answers
from sentiflow.evaluation.gate import compare
from sentiflow.evaluation.metrics import rating_scale
from sentiflow.evaluation.paired import Difference
from sentiflow.figures import METRIC_NAMES
from sentiflow.models.calibration import Calibration
from sentiflow.models.cross_fitting import fit_on
from sentiflow.models.family import Lesson
from sentiflow.params import Params
from sentiflow.reporting.charts import Axis, Chart, Series
from sentiflow.settings import CandidateSettings

_DIVISORS = (16, 8, 4, 2, 1)
_SIGNIFICANCE, _SUGGESTIVE = 0.05, 0.2
_GAIN_WORTH_LABELLING = 0.01
# The report must stay quick.
_MOST_ROWS = {"encoder": 10_000}
_MOST_ROWS_OTHERWISE = 100_000


@dataclass(frozen=True)
class LearningCurve:
    chart: Chart
    quarter: int
    whole: int
    change: Difference
    """From a quarter of the rows to all of them."""
    validation_rows: int
    is_cut_short: bool
    """There are many more training rows than the curve reaches."""

    @property
    def verdict(self) -> str:
        if self.change.p_better <= _SUGGESTIVE:
            answer = "Yes" if self.change.p_better <= _SIGNIFICANCE else "Probably"
            return "Cannot tell" if self.is_cut_short else answer
        return "Cannot tell" if self.noise > _GAIN_WORTH_LABELLING else "Hardly"

    @property
    def noise(self) -> float:
        # Two fits that agree on a handful of rows have not shown that they always would.
        return max(self.change.detectable_gain(_SIGNIFICANCE), 3 / self.validation_rows)


def learning_curve(
    settings: CandidateSettings, lesson: Lesson, labels: list[str], params: Params
) -> LearningCurve:
    """On validation rows: whether to label more is a choice, and test rows inform none."""
    metric, validation = params.selection.metric, lesson.validation.tokenized_by(settings.tokens)
    names, scale = pl.Series(labels), rating_scale(labels, params.data.stars)
    most = _MOST_ROWS.get(settings.family, _MOST_ROWS_OTHERWISE)
    train = lesson.train.sample(most).prepared_for(settings)

    refit = fit_on(train.sample(len(train) // 4), settings, lesson).refit
    assert refit, "a stand-in is quick to fit again"

    sizes, answers = [], []
    for divisor in _DIVISORS:
        part = train.sample(len(train) // divisor)
        scores = refit(part).scores(validation.documents)
        fitted = Calibration.fit(scores, validation.labels, params.training.sure_precision, metric)
        chances = fitted.probabilities(scores)
        ratings = None if scale is None else chances @ scale
        sizes.append(len(part))
        answers.append(Answers(names.gather(fitted.decide(chances).chosen), ratings))

    truth = names.gather(validation.labels)
    changes = [compare(truth, each, answers[-1])[0][metric] for each in answers]
    values, quarter = [change.champion for change in changes], _DIVISORS.index(4)
    axis = Axis.linear if metric == "mae" else Axis.percent
    chart = Chart(
        Axis.linear("training reviews", [0, sizes[-1]], finest=1),
        axis(f"validation {METRIC_NAMES[metric]}", values),
        [Series("", sizes, values, style="dotted")],
    )
    is_cut_short = len(lesson.train) > 1.5 * len(train)
    return LearningCurve(
        chart, sizes[quarter], sizes[-1], changes[quarter], len(truth), is_cut_short
    )
