"""Where work runs. `Jobs` is the seam between this machine and a cluster."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self, TypeVar

from harness.execute.pool import Pool
from harness.execute.worker import Worker
from solvers.spec import Spec

T = TypeVar("T")


class Jobs(Protocol):
    slots: int
    """How many pieces of work run at once. The rest wait their turn, first come first served."""

    async def run(
        self, spec: Spec, work: Callable[[Worker], T], *, fresh: bool = False, near: object = None
    ) -> T:
        """Do picklable `work` with a worker for `spec`, on one host for each `near` if possible."""


class LocalJobs:
    def __init__(self, slots: int, announce: Callable[[str], None]) -> None:
        self.slots = slots
        self._pool = Pool(slots, announce)
        self._threads = ThreadPoolExecutor(slots, thread_name_prefix="job")

    async def run(
        self, spec: Spec, work: Callable[[Worker], T], *, fresh: bool = False, near: object = None
    ) -> T:
        return await asyncio.wrap_future(self._threads.submit(self._pool.run, spec, work, fresh))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._pool.close()


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
