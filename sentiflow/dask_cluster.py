"""Waiting on a Dask cluster without waiting for ever. Needs the `dask` extra."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from distributed import Client, Future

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
            wait_for_a_worker(self.client)


@contextmanager
def reaching(scheduler: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {scheduler}") from error


def wait_for_a_worker(client: Client) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise UnavailableError("the Dask scheduler has no workers") from error
