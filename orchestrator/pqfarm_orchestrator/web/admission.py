"""Lets only a few requests at a time use the database. The others wait without a thread.

A request keeps its connection from one worker thread to the next. If every thread could wait for a
connection, those that hold one would never get the thread that they need to give it back.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import Semaphore, move_on_after
from anyio.lowlevel import RunVar
from sqlalchemy import exc

from pqfarm_orchestrator.storage.database import PATIENCE_SECONDS


class Door:
    def __init__(self, places: int) -> None:
        self._places = places
        self._of_event_loop = RunVar[Semaphore]("places")

    @asynccontextmanager
    async def admit(self) -> AsyncIterator[None]:
        if (places := self._of_event_loop.get(None)) is None:
            self._of_event_loop.set(places := Semaphore(self._places))
        with move_on_after(PATIENCE_SECONDS) as waiting:
            await places.acquire()
        if waiting.cancelled_caught:
            raise exc.TimeoutError(f"A request had no turn within {PATIENCE_SECONDS} s.")
        try:
            yield
        finally:
            places.release()


# Together they leave some of the pool's connections to the scheduler.
TRANSACTIONS = Door(10)
CALLERS = Door(4)
"""A door of its own, since a request may ask who is calling while it has a transaction."""
