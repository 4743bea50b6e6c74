"""Who goes next when more calls are ready than there are jobs."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count


class Turns:
    """A semaphore that serves the most urgent waiter first, and equals in the order they came."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._waiting: list[tuple[float, int, asyncio.Event]] = []
        self._arrivals = count()

    @asynccontextmanager
    async def take(self, urgency: float) -> AsyncIterator[None]:
        turn = asyncio.Event()
        heapq.heappush(self._waiting, (-urgency, next(self._arrivals), turn))
        self._serve()
        await turn.wait()
        try:
            yield
        finally:
            self._free += 1
            self._serve()

    def _serve(self) -> None:
        while self._free and self._waiting:
            self._free -= 1
            heapq.heappop(self._waiting)[2].set()
