"""Keeps a library's one-off start-up out of the first timed call."""

from collections.abc import Callable
from functools import cache

from solvers.protocol import Solver
from solvers.puzzle import Puzzle


@cache
def rehearse(make_solver: Callable[[], Solver]) -> None:
    """Solve a tiny board, once per process for each kind of solver."""
    list(make_solver().solve(Puzzle(4)))
