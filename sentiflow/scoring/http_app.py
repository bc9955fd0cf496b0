"""The HTTP interface to whichever model is being served."""

from importlib.metadata import version
from importlib.resources import files
from itertools import chain, islice

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sentiflow.scoring import http_schema as schema
from sentiflow.scoring.answers import Document, explanation_answer, identity, predictions_answer
from sentiflow.scoring.explanation import explain
from sentiflow.scoring.following import Served
from sentiflow.scoring.http_guard import Guard, SizeLimit, require_token_in
from sentiflow.scoring.http_metrics import Metrics, Timing
from sentiflow.scoring.http_queue import WorkQueue

_WAITING_TO_PREDICT, _WAITING_TO_EXPLAIN = 10_000, 8
_SHORT_TEXT = 5_000
_PAGE_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; frame-ancestors 'none'"
)


def create_app(served: Served, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="Sentiflow",
        version=version("sentiflow"),
        docs_url=None,  # FastAPI's two viewers load from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={RequestValidationError: _refuse_body},
        responses=schema.refusals(403),
        generate_unique_id_function=lambda route: route.name,
    )
    metrics = Metrics(served)
    page = files(__package__).joinpath("page.html").read_text("utf-8")

    def predict_all(requests: list[list[str]]) -> list[Document]:
        predictor = served.predictor
        predictions = list(predictor.predict(chain.from_iterable(requests)))
        metrics.count(predictions, predictor.version)
        rows = iter(predictions)
        return [predictions_answer(predictor, islice(rows, len(texts))) for texts in requests]

    def explain_all(texts: list[str]) -> list[Document]:
        predictor = served.predictor
        return [explanation_answer(predictor, explain(predictor, text)) for text in texts]

    # Apart, so that no prediction waits behind an explanation.
    predicting = WorkQueue(predict_all, _WAITING_TO_PREDICT, _is_one_short_text)
    explaining = WorkQueue(explain_all, _WAITING_TO_EXPLAIN)
    refusals = schema.refusals(400, 401, 413, 422, 503)

    @app.post("/predict", response_model=schema.PredictAnswer, responses=refusals)
    async def predict(request: schema.PredictRequest) -> Response:
        """Label texts: one prediction each, in order, all from one version."""
        return JSONResponse(await predicting.submit(request.texts, len(request.texts) or 1))

    @app.post("/explain", name="explain", response_model=schema.ExplainAnswer, responses=refusals)
    async def explain_text(request: schema.ExplainRequest) -> Response:
        """Label one text, and give the phrases that pushed each way."""
        return JSONResponse(await explaining.submit(request.text, 1))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """The process is alive."""
        return {"status": "ok"}

    @app.get("/ready", response_model=schema.Readiness, responses=schema.refusals(503))
    async def ready() -> Document:
        """A prediction would be accepted now."""
        predicting.refuse_if_full()
        predictor = served.predictor
        return identity(predictor) | {"labels": predictor.labels, "trouble": served.trouble}

    @app.get("/metrics", response_class=Response, responses=schema.TEXT | schema.refusals(401))
    async def prometheus_metrics() -> Response:
        """Counts and timings, in Prometheus's text format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return HTMLResponse(page, headers={"Content-Security-Policy": _PAGE_POLICY})

    if token:
        require_token_in(app.openapi())
    app.add_middleware(SizeLimit, schema.MOST_BYTES)
    app.add_middleware(Guard, token)
    app.add_middleware(Timing, metrics, {"/", *app.openapi()["paths"]})
    return app


def _is_one_short_text(requests: list[list[str]]) -> bool:
    """Handing that to a thread would cost a linear model a third as much as scoring it."""
    texts = list(chain.from_iterable(requests))
    return len(texts) == 1 and len(texts[0]) <= _SHORT_TEXT


async def _refuse_body(request: Request, error: RequestValidationError) -> Response:
    """One line. FastAPI's own answer would send the whole input back."""
    if isinstance(error.body, bytes):
        return JSONResponse({"detail": "send JSON, with Content-Type: application/json"}, 422)
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return JSONResponse({"detail": f"{place}: {first['msg']}"}, 422)
