"""Encode texts on the workers of a Dask scheduler."""

from dataclasses import astuple
from functools import partial
from typing import TYPE_CHECKING

from distributed import Client

from sentiflow.dask_cluster import CONNECT_SECONDS, on_workers, reaching

if TYPE_CHECKING:
    from sentiflow.models.bert.embedder import Embedder

_TEXTS_A_PIECE = 25


def encode_on_cluster(scheduler: str, embedder: "Embedder", texts: list[str]) -> dict[str, bytes]:
    with reaching(scheduler):
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    # Its fields alone, because an open session cannot be sent.
    with client, on_workers(client, partial(type(embedder), *astuple(embedder))) as submit:
        pieces = [texts[at : at + _TEXTS_A_PIECE] for at in range(0, len(texts), _TEXTS_A_PIECE)]
        pending = [submit(type(embedder).encode, piece) for piece in pieces]
        return {text: vector for each in pending for text, vector in each.result().items()}
