"""Models for solver libraries, one library to a file."""

from collections.abc import Callable
from functools import cache

from solvers.protocol import Solver
from solvers.puzzle import Puzzle


@cache
def rehearse(make_solver: Callable[[], Solver]) -> None:
    """Solve a tiny board once, to keep a library's start-up out of the first timed call."""
    list(make_solver().solve(Puzzle(4)))
