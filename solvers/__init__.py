"""Solvers of N-Queens and other constraint problems, behind one protocol.

>>> from solvers import Puzzle, get
>>> list(get("bitmask").solve(Puzzle(4, blocked=[(0, 1)])))
[(2, 0, 3, 1)]
"""

from solvers.errors import InputError, Unavailable
from solvers.loading import get
from solvers.protocol import GaveUp, Solution, Solver, Task, Unsupported
from solvers.puzzle import Puzzle

__all__ = [
    "GaveUp",
    "InputError",
    "Puzzle",
    "Solution",
    "Solver",
    "Task",
    "Unavailable",
    "Unsupported",
    "get",
]
