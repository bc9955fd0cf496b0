"""Requests wait their turn for a model, and those that waited together are scored together."""

import asyncio
import logging
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from fastapi import HTTPException

log = logging.getLogger(__name__)

Job = TypeVar("Job")
Result = TypeVar("Result")

_LONGEST_WAIT_SECONDS = 2


class WorkQueue(Generic[Job, Result]):
    """Used from the event loop alone. All but slight work is done on a thread of its own."""

    def __init__(
        self,
        work: Callable[[list[Job]], list[Result]],
        capacity: int,
        is_slight: Callable[[list[Job]], bool] = lambda jobs: False,
    ) -> None:
        self._work = work
        self._capacity = capacity
        self._is_slight = is_slight
        self._thread = ThreadPoolExecutor(1)
        self._worker: asyncio.Task[None] | None = None
        self._waiting: list[tuple[Job, asyncio.Future[Result]]] = []
        self._waiting_since = 0.0
        self.waiting_texts = 0

    def refuse_if_full(self) -> None:
        # How many texts are too many depends on the model, so the wait is limited as well.
        stale = self._waiting and time.monotonic() - self._waiting_since > _LONGEST_WAIT_SECONDS
        if stale or self.waiting_texts >= self._capacity:
            raise HTTPException(503, "the server is busy; try again shortly", {"Retry-After": "1"})

    async def submit(self, job: Job, texts: int) -> Result:
        self.refuse_if_full()
        if not self._waiting:
            self._waiting_since = time.monotonic()
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, result))
        self.waiting_texts += texts
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await result

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting, self.waiting_texts = self._waiting, [], 0
            jobs = [job for job, _ in batch]
            if self._is_slight(jobs):
                results = self._attempt(jobs)
            else:
                results = await asyncio.wrap_future(self._thread.submit(self._attempt, jobs))
            for (_, future), result in zip(batch, results, strict=True):
                if future.cancelled():
                    continue
                if result is None:
                    future.set_exception(HTTPException(500, "the model failed on this request"))
                else:
                    future.set_result(result)

    def _attempt(self, jobs: list[Job]) -> list[Result | None]:
        try:
            return [*self._work(jobs)]
        except Exception as error:
            if len(jobs) > 1:  # one request must not take its neighbours down
                return [self._attempt([job])[0] for job in jobs]
            # Without the message, which may quote the review.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("The model raised %s:\n%s", type(error).__name__, frames)
            return [None]
