"""Texts in, vectors out: a tokenizer and an ONNX graph that need nothing else."""

import json
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import numpy as np
from tokenizers import CompiledTokenizer, Tokenizer

from sentiflow.arrays import Floats
from sentiflow.cores import map_on_cores
from sentiflow.errors import SentiflowError
from sentiflow.models.bert.cache import recall_or_encode
from sentiflow.models.onnx_session import single_thread_session
from sentiflow.servers import SCHEDULER
from sentiflow.text.documents import Documents

log = logging.getLogger(__name__)

_TEXTS_AT_ONCE, _TEXTS_FOR_A_CLUSTER = 200, 4_000


@dataclass(frozen=True)
class Embedder:
    graph: bytes
    tokenizer_json: bytes
    prefix: str
    window: int

    @classmethod
    def pretrained(cls, model: str, prefix: str, window: int) -> Self:
        from sentiflow.models.bert.checkpoint import Checkpoint
        from sentiflow.models.bert.graph import to_onnx
        from sentiflow.models.bert.hub import find_file

        try:
            checkpoint = Checkpoint.read(model)
            tokenizer_json = find_file(model, "tokenizer.json").read_bytes()
            window = min(window, len(checkpoint.positions))
            embedder = cls(to_onnx(checkpoint), tokenizer_json, prefix, window)
            embedder.token_ids("")
        except (KeyError, ValueError) as error:
            raise SentiflowError(f"the encoder {model} has a damaged file: {error!r}") from error
        return embedder

    def token_ids(self, text: str) -> list[int]:
        """A text too long for the window loses its middle, since verdicts tend to come last."""
        ids = list(self._tokenizer.encode(self.prefix + text, encode_special_tokens=True).ids)
        opening = self.window // 4
        return ids if len(ids) <= self.window else ids[:opening] + ids[opening - self.window :]

    def vectors(self, documents: Documents) -> Iterator[Floats]:
        """A row per document, in blocks, so that a caller need not hold them all."""
        # Only the pipeline has a cache. A server must never come to depend on a cluster.
        scheduler = os.environ.get(SCHEDULER) if documents.cache else None
        block = _TEXTS_FOR_A_CLUSTER if scheduler else _TEXTS_AT_ONCE
        for start in range(0, len(documents), block):
            if start:
                log.debug(f"encoded {start:,} of {len(documents):,} texts")
            texts = documents.cleaned.slice(start, block).to_list()
            if documents.cache is None:
                found = self.encode(texts)
            else:
                file = documents.cache / f"vectors-{self._revision}.sqlite"
                found = recall_or_encode(file, texts, partial(self._encode_on, scheduler))
            yield np.stack([np.frombuffer(found[text], np.float16) for text in texts])

    def save(self, folder: Path) -> None:
        (folder / "encoder.onnx").write_bytes(self.graph)
        (folder / "tokenizer.json").write_bytes(self.tokenizer_json)
        (folder / "reading.json").write_bytes(self._reading)

    @classmethod
    def load(cls, folder: Path) -> Self:
        reading = json.loads((folder / "reading.json").read_bytes())
        graph, tokenizer = folder / "encoder.onnx", folder / "tokenizer.json"
        return cls(graph.read_bytes(), tokenizer.read_bytes(), **reading)

    def encode(self, texts: list[str]) -> dict[str, bytes]:
        if not texts:
            return {}
        session = self._session

        # One text a call: the 8-bit scales are set per call, so neighbours would shift its result.
        def encode(ids: list[int]) -> bytes:
            (vector,) = session.run(None, {"ids": np.array([ids], np.int32)})
            return bytes(vector.astype(np.float16))

        # Longest first, so that the cores finish together.
        distinct = sorted(set(texts), key=len, reverse=True)
        vectors = map_on_cores(encode, [self.token_ids(text) for text in distinct])
        return dict(zip(distinct, vectors, strict=True))

    def _encode_on(self, scheduler: str | None, texts: list[str]) -> dict[str, bytes]:
        if not (scheduler and texts):
            return self.encode(texts)
        from sentiflow.models.bert.cluster import encode_on_cluster

        return encode_on_cluster(scheduler, self, texts)

    @property
    def _reading(self) -> bytes:
        return json.dumps({"prefix": self.prefix, "window": self.window}).encode()

    @cached_property
    def _revision(self) -> str:
        return sha256(self.graph + self.tokenizer_json + self._reading).hexdigest()[:16]

    @cached_property
    def _session(self) -> Any:
        return single_thread_session(self.graph)

    @cached_property
    def _tokenizer(self) -> CompiledTokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json.decode())
        tokenizer.truncation = tokenizer.padding = None
        return tokenizer.compile()
