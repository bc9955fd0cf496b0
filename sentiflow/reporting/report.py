"""A run as one HTML page that needs no network and holds no script."""

from datetime import UTC, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sentiflow.figures import METRIC_NAMES, MOVE_NAMES, as_points
from sentiflow.files import printable, read_json
from sentiflow.models.classifier import Classifier
from sentiflow.models.family import Examples, Lesson
from sentiflow.models.stand_in import with_stand_in
from sentiflow.params import Params
from sentiflow.parquet import read_rows
from sentiflow.registry.versions import Registry
from sentiflow.reporting import models_section
from sentiflow.reporting.charts import Axis
from sentiflow.reporting.circumstances import circumstances
from sentiflow.reporting.confusion import confusion_table
from sentiflow.reporting.data_section import data_section, shown_classes
from sentiflow.reporting.learning_curve import learning_curve
from sentiflow.reporting.mistakes import confident_errors
from sentiflow.reporting.models_section import Contender
from sentiflow.reporting.slices import slices
from sentiflow.reporting.standing import standing
from sentiflow.scoring.predictor import Predictor, as_column
from sentiflow.text.cleaning import clean


def build_report(registry: Registry, params: Params, lesson: Lesson, test: Examples) -> str:
    workspace = registry.workspace
    selection, labels = read_json(workspace.selection), read_json(workspace.classes)
    rows, shown = read_rows(workspace.split("test")), shown_classes(lesson.train)
    contenders = [
        Contender.of(workspace, name, tone, rows["label"])
        for tone, name in enumerate(selection["candidates"])
    ]
    winner = contenders[0]
    predictor = Predictor(Classifier.load(workspace.classifier(winner.name)))
    data = data_section(workspace, lesson.train, labels)
    stand_in, learning = with_stand_in(
        workspace, params, lambda settings: learning_curve(settings, lesson, labels, params)
    )
    return _render(
        title=printable(workspace.root.name),
        written=datetime.now(UTC),
        circumstances=circumstances(registry),
        labels=labels,
        shown=shown,
        selection=selection,
        contenders=contenders,
        winner=winner,
        standing=standing(registry, read_json(workspace.decision).get("version")),
        data=data,
        speed=models_section.accuracy_against_speed(contenders),
        precision=models_section.precision_against_recall(winner, test.labels, shown),
        calibration=models_section.calibration(winner),
        coverage=models_section.coverage_against_accuracy(contenders),
        sure_precision=params.training.sure_precision,
        errors=confident_errors(rows, winner.predictions, predictor),
        slices=slices(
            rows, test.documents.tokens.lengths, winner, data["sources"], params.report.slice_by
        ),
        stand_in=stand_in,
        learning=learning,
    )


def _render(**facts: Any) -> str:
    pages = Environment(
        loader=PackageLoader("sentiflow.reporting", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"points": as_points, "commas": "{:,.0f}".format, "share": "{:.0%}".format}
    pages.filters["readable"] = lambda text: clean(as_column(text)).item()
    pages.globals |= {
        "Axis": Axis,
        "METRIC_NAMES": METRIC_NAMES,
        "MOVE_NAMES": MOVE_NAMES,
        "confusion_table": confusion_table,
    }
    return pages.get_template("report.html").render(facts)
