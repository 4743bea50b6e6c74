"""The memory that Python and the compiled kernels share. Python allocates all of it."""

import ctypes
from typing import Literal, NamedTuple

from solvers.registry import BUILTINS

MAX_N = BUILTINS["simd"].largest_n

ENTRY = "advance"
"""The name of the one function in a compiled kernel."""

BLOCK = 512
"""How many states one pass expands: enough to fill the vectors, few enough to stay in cache."""

CAPACITY = 2 * BLOCK + 32
"""A level holds under two blocks, and whole vectors are written past its last state."""

# Where each of a level's parallel arrays starts. Only a listing has planes.
FREE, DIAGONALS, ANTIDIAGONALS, UNTRIED, PLANES = range(0, 5 * CAPACITY, CAPACITY)

_Integer = ctypes.c_int64
_PerRow = _Integer * MAX_N


class Variant(NamedTuple):
    """One compiled kernel."""

    task: Literal["all", "count", "first"]
    lane_bits: int
    vector_bits: int

    @property
    def planes(self) -> int:
        """How many bits of each queen's row number a state carries."""
        return (self.lane_bits - 1).bit_length() if self.task == "all" else 0

    def stack_bytes(self, n: int) -> int:
        return n * (PLANES + self.planes * CAPACITY) * self.lane_bits // 8


class Search(ctypes.Structure):
    """A vector search between two calls of its kernel. Sets of columns are bit masks."""

    _fields_ = (
        # The question.
        ("n", _Integer),
        ("given", _PerRow),  # the columns that the puzzle allows in each row
        ("symmetric", _Integer),  # whether to search one job per centre-line orbit
        # The current job.
        ("jobs", _Integer),  # how many have been started
        ("orbit", _Integer * 4),
        ("symmetries", _Integer),  # a bit set: the images of each solution that count
        ("allowed", _PerRow),  # by row
        ("levels", _Integer),
        ("row", _PerRow),  # by level
        # The place in that job.
        ("size", _PerRow),  # the number of states on each level
        ("level", _Integer),
        ("top", _Integer),  # every level above this one is empty
        # What the latest call did.
        ("found", _Integer),
        ("nodes", _Integer),
    )


class Probe(ctypes.Structure):
    """A search for one solution between two calls of its kernel."""

    _fields_ = (
        ("n", _Integer),
        ("random", _Integer),
        ("depth", _Integer),  # n once it is solved, -1 once it is exhausted
        ("nodes", _Integer),
        ("board", _PerRow),
        # By depth.
        ("open", ctypes.c_uint32 * MAX_N * (MAX_N + 1)),
        ("free_rows", _Integer * (MAX_N + 1)),
        ("free_columns", _Integer * (MAX_N + 1)),
    )
