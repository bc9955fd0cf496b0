"""Encode texts on the workers of a Dask scheduler."""

from dataclasses import replace
from typing import TYPE_CHECKING

from distributed import Client

from sentiflow.dask_cluster import CONNECT_SECONDS, Pending, reaching, wait_for_a_worker

if TYPE_CHECKING:
    from sentiflow.models.bert.embedder import Embedder

_TEXTS_A_PIECE = 25


def encode_on_cluster(scheduler: str, embedder: "Embedder", texts: list[str]) -> dict[str, bytes]:
    with reaching(scheduler):
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    with client:
        wait_for_a_worker(client)
        # A task and not scattered data, so that Dask can make it again if its worker dies.
        # The copy holds only bytes: no open session.
        remote = client.submit(replace, replace(embedder))
        pieces = [texts[at : at + _TEXTS_A_PIECE] for at in range(0, len(texts), _TEXTS_A_PIECE)]
        futures = [client.submit(type(embedder).encode, remote, piece) for piece in pieces]
        return {
            text: vector
            for future in futures
            for text, vector in Pending(client, future).result().items()
        }
