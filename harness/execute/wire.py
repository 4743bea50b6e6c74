"""What passes between the harness and a worker: messages on a socket, boards in shared memory."""

import mmap
import os
from enum import Enum, auto

from solvers.puzzle import MAX_N, Puzzle


class Signal(Enum):
    STARTED = auto()
    """From the worker: the solver is warm, and its time limit starts now."""
    BUFFER_FULL = auto()
    BUFFER_EMPTIED = auto()
    LEARN = auto()
    """To the worker: find out how its solver is run and read."""
    COUNT_PARTS = auto()
    """To the worker: count a batch of parts."""
    TRACE = auto()
    """To the worker: answer a task, and log each step of the search."""


def value_code(puzzle: Puzzle) -> str:
    """The `struct` and NumPy code of a value. It is signed, so that -1 can be reported as such."""
    reach = max(-puzzle.values.start, puzzle.values.stop)
    return "b" if reach < 2**7 else "i" if reach < 2**31 else "q"


class BoardBuffer:
    """Shared memory that a worker fills with boards, and a count of the bytes filled.

    A board is on the buffer as soon as it is yielded, so it is seen even if the solver then hangs
    or crashes, and yet costs no system call.
    """

    BATCH = 1 << 20
    _HEADER = 8
    _SIZE = _HEADER + max(BATCH, 4 * MAX_N)  # pages that are never touched cost nothing

    def __init__(self, descriptor: int) -> None:
        memory = memoryview(mmap.mmap(descriptor, self._SIZE))
        self.filled = memory[: self._HEADER].cast("Q")
        self.data = memory[self._HEADER :]

    @classmethod
    def new_file(cls) -> int:
        """A nameless file of the right size, for both sides to map."""
        if hasattr(os, "memfd_create"):
            descriptor = os.memfd_create("boards")
        else:
            import tempfile

            descriptor, path = tempfile.mkstemp()
            os.unlink(path)  # noqa: PTH108
        os.ftruncate(descriptor, cls._SIZE)
        return descriptor
