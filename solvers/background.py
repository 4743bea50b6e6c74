"""Turns a search that pushes solutions into a callback into a generator that pulls them."""

import atexit
from collections import deque
from collections.abc import Callable, Generator
from threading import Event, Semaphore, Thread, current_thread
from typing import TypeVar

T = TypeVar("T")

BATCH = 64
"""How far the search may get ahead. Switching threads for every item would cost more than it."""
PATIENCE = 0.02
"""Seconds to wait for a full batch before handing over part of one."""


def pull(
    search: Callable[[Callable[[T], None]], None], stop: Callable[[], None], batch: int = BATCH
) -> Generator[T, None, None]:
    """Run `search(emit)` in a thread, yield what it emits, and raise what it raises.

    The thread rests while a full batch is consumed, so its work falls inside the calls to `next`.
    `stop` asks the search to end, and may be called from any thread, any number of times.
    """
    found: deque[T] = deque()
    failures: list[BaseException] = []
    filled, drained = Semaphore(0), Semaphore(0)
    closed, finished = Event(), Event()

    def emit(item: T) -> None:
        if closed.is_set():
            stop()
            return
        found.append(item)
        if len(found) >= batch:
            filled.release()
            drained.acquire()

    def run() -> None:
        try:
            search(emit)
        except BaseException as failure:
            failures.append(failure)
        finished.set()
        filled.release()

    def halt() -> None:
        closed.set()
        drained.release()
        stop()
        # The garbage collector may close the generator from the search's own thread.
        while thread.is_alive() and thread is not current_thread():
            stop()  # a request made before the search has started is lost
            thread.join(PATIENCE)

    # Python would wait for an ordinary thread before running `halt`, and so for ever. A daemon
    # thread left inside native code aborts the interpreter instead, which `halt` prevents.
    thread = Thread(target=run, name="queens-search", daemon=True)
    atexit.register(halt)
    try:
        thread.start()
        while True:
            resting = filled.acquire(timeout=PATIENCE)
            last_batch = finished.is_set()
            for _ in range(len(found)):
                yield found.popleft()
            if last_batch:
                break
            if resting:
                drained.release()
    finally:
        halt()
        atexit.unregister(halt)
    if failures:
        raise failures[0]
