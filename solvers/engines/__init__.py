"""Models for solver libraries, one library to a file."""

from collections.abc import Callable
from functools import cache

from solvers.protocol import Solver
from solvers.puzzle import Puzzle


@cache
def rehearse(make_solver: Callable[[], Solver], problem: str = "queens") -> None:
    """Solve a tiny puzzle once, to keep a library's start-up out of the first timed call."""
    list(make_solver().solve(Puzzle(4 if problem == "queens" else 2, problem=problem)))
