"""What Prometheus is told. Nothing that a caller writes becomes a label."""

import time
from dataclasses import dataclass

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sentiflow.scoring.following import Served
from sentiflow.scoring.predictions import Prediction

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self, served: Served) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Histogram(
            "sentiflow_request_seconds",
            "Time taken to answer.",
            ["path", "status"],
            buckets=_SECONDS,
            registry=registry,
        )
        self._predictions = Counter(
            "sentiflow_predictions",
            "Texts labelled by /predict.",
            ["version", "label", "unsure"],
            registry=registry,
        )
        Gauge(
            "sentiflow_model_version", "The version served; 0 if it has none.", registry=registry
        ).set_function(lambda: served.predictor.version or 0)
        Gauge(
            "sentiflow_model_stale", "1 while the alias cannot be followed.", registry=registry
        ).set_function(lambda: served.trouble is not None)

    def count(self, predictions: list[Prediction], version: int | None) -> None:
        for each in predictions:
            self._predictions.labels(version or 0, each.label, str(each.unsure).lower()).inc()


@dataclass(frozen=True)
class Timing:
    app: ASGIApp
    metrics: Metrics
    paths: set[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def record_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                path = scope["path"] if scope["path"] in self.paths else "other"
                seconds = time.perf_counter() - started
                self.metrics.requests.labels(path, message["status"]).observe(seconds)
            await send(message)

        await self.app(scope, receive, record_and_send)
