"""What every workflow runs in: its jobs, its event loop, and a way to be interrupted."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, TypeVar

from harness.execute.jobs import Jobs, LocalJobs, core_count
from harness.workflows.autosave import Autosave
from harness.workflows.observer import Observer
from harness.workflows.settings import Settings
from solvers.errors import InputError

T = TypeVar("T")


class Session:
    jobs: Jobs

    def __init__(self, settings: Settings, observer: Observer | None) -> None:
        self.settings = settings
        self.observer = observer or Observer()
        self.warnings: dict[str, None] = {}
        self._announced: set[str] = set()

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings[text] = None
            self.observer.warning(text)

    def announce(self, text: str) -> None:
        if text not in self._announced:
            self._announced.add(text)
            self.observer.notice(text)

    def run(
        self, work: Callable[[], Coroutine[Any, Any, T]], autosave: Autosave | None = None
    ) -> T:
        """Open the jobs, await `work`, and leave no worker behind however it ends."""

        async def with_jobs() -> T:
            saver = asyncio.ensure_future(autosave.forever(self.warn)) if autosave else None
            try:
                async with self._open_jobs() as self.jobs:
                    return await work()
            finally:
                if saver:
                    saver.cancel()

        return _run_in_own_thread(with_jobs)

    async def for_each(
        self, items: Iterable[T], work: Callable[[T], Awaitable[None]], at_once: int
    ) -> None:
        """Start `work` on the items in order, with only so many under way."""
        waiting = iter(items)

        async def lane() -> None:
            for item in waiting:
                await work(item)

        await asyncio.gather(*(lane() for _ in range(at_once)))

    def _open_jobs(self) -> AbstractAsyncContextManager[Jobs]:
        if self.settings.scheduler is not None:
            from harness.execute.cluster import cluster_jobs

            return cluster_jobs(self.settings.scheduler)
        if self.settings.jobs > (cores := core_count()):
            self.warn(
                f"--jobs {self.settings.jobs} is more than the {cores} cores here, "
                f"so solvers will slow each other down: use --jobs {cores} or fewer"
            )
        return LocalJobs(self.settings.jobs, self.announce)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a workflow. `partial` is what it would have returned, as far as it got."""

    def __init__(self, partial: Any) -> None:
        super().__init__()
        self.partial = partial


class CutShort(InputError):
    """A lost cluster or a full disk stopped a workflow. `partial` is as for `Interrupted`."""

    def __init__(self, message: str, partial: Any) -> None:
        super().__init__(message)
        self.partial = partial


def stopped_early(cause: BaseException, partial: object) -> Interrupted | CutShort:
    return CutShort(str(cause), partial) if isinstance(cause, InputError) else Interrupted(partial)


def _run_in_own_thread(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """The caller's thread stays free to take Ctrl-C, and may have a loop, as a notebook does."""
    ended: Future[T] = Future()
    cancelled: Future[None] = Future()

    async def until_cancelled() -> T:
        task = asyncio.ensure_future(work())
        asyncio.wrap_future(cancelled).add_done_callback(lambda _: task.cancel())
        return await task

    def loop() -> None:
        try:
            ended.set_result(asyncio.run(until_cancelled()))
        except BaseException as error:
            ended.set_exception(error)

    thread = threading.Thread(target=loop, name="workflow", daemon=True)
    thread.start()
    try:
        # A signal that lands on another thread does not end a wait, so wake now and then.
        while not ended.done():
            with suppress(TimeoutError):
                ended.exception(timeout=0.1)
    except BaseException:
        cancelled.set_result(None)
        raise
    finally:
        thread.join()
    return ended.result()
