"""Run a model on the workers of a Dask cluster. Needs the `dask` extra."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from uuid import uuid4

from distributed import Client, Future, WorkerPlugin, get_worker

from sentiflow.errors import UnavailableError

Result = TypeVar("Result")

CONNECT_SECONDS = 10
_SECONDS_FOR_A_WORKER = 60


@dataclass(frozen=True)
class Pending(Generic[Result]):
    client: Client
    future: Future[Result]

    def result(self) -> Result:
        # Dask gives a lost worker's pieces to the others, and waits forever if there are none.
        while True:
            with suppress(TimeoutError):
                return self.future.result(timeout=_SECONDS_FOR_A_WORKER)
            _wait_for_a_worker(self.client)


class _Resident(WorkerPlugin):
    """The scheduler hands it to every worker, also to one that joins later or is restarted."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.name = f"sentiflow-{uuid4().hex}"
        self._make = make

    def setup(self, worker: Any) -> None:
        self.value = self._make()


@contextmanager
def on_workers(client: Client, make: Callable[[], Any]) -> Iterator[Callable[..., Pending[Any]]]:
    """Each worker makes a model once. Gives `submit(work, piece)`, to run `work(model, piece)`."""
    _wait_for_a_worker(client)
    resident = _Resident(make)

    def submit(work: Callable[[Any, Any], Result], piece: Any) -> Pending[Result]:
        return Pending(client, client.submit(_call, resident.name, work, piece, pure=False))

    try:
        client.register_plugin(resident)
        yield submit
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(resident.name)


def _call(resident: str, work: Callable[[Any, Any], Result], piece: Any) -> Result:
    plugin: Any = get_worker().plugins[resident]
    return work(plugin.value, piece)


@contextmanager
def reaching(scheduler: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {scheduler}") from error


def _wait_for_a_worker(client: Client) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise UnavailableError("the Dask scheduler has no workers") from error
