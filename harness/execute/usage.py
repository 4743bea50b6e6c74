"""Readings of the current process: CPU time, peak memory, and the speed of its core."""

import os
import resource
from contextlib import suppress
from time import perf_counter, process_time


def cpu_seconds() -> float:
    """CPU time of all its threads, and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def reference_seconds() -> float:
    """The time of a fixed scrap of work. On a shared machine it can double from second to second.

    Saved runs are compared by it, so the work must never change.
    """
    times = []
    for _ in range(3):
        began = perf_counter()
        sum(abs(row - column) != row for row in range(12) for column in range(12))
        times.append(perf_counter() - began)
    return min(times)


class PeakMemory:
    """Linux's high-water mark of resident memory. `ru_maxrss` would be the parent's."""

    def __init__(self) -> None:
        self._status = self._reset = -1
        with suppress(OSError):
            self._status = os.open("/proc/self/status", os.O_RDONLY)
            self._reset = os.open("/proc/self/clear_refs", os.O_WRONLY)

    def reset(self) -> None:
        with suppress(OSError):
            os.write(self._reset, b"5")

    def read(self) -> int | None:
        """Bytes since `reset`, or `None` where the system does not say."""
        with suppress(OSError, IndexError):
            return 1024 * int(os.pread(self._status, 4096, 0).partition(b"VmHWM:")[2].split()[0])
        return None
