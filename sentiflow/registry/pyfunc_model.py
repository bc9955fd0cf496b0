"""What `mlflow.pyfunc.load_model` runs: raw texts in, one label per row out."""

from pathlib import Path

from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel, PythonModelContext

from sentiflow.models.classifier import Classifier
from sentiflow.scoring.predictor import Predictor


class SentiflowModel(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        self.predictor = Predictor(Classifier.load(Path(context.artifacts["classifier"])))

    # No type hints: MLflow would read them as a second, stricter signature.
    def predict(self, context, model_input, params=None):  # type: ignore[no-untyped-def]
        return self.predictor.predict(model_input.iloc[:, 0]).labels


set_model(SentiflowModel())
