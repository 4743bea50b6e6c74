"""Which built-in solvers suit a puzzle. It imports none of them, and looks at no row."""

from math import sqrt

from solvers.capacity import CAPACITIES, free_rows
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import BUILTINS

SMALL = 12
"""Up to this many free rows, plain Python finishes in about the time that a library loads."""

# Whatever the preferences below leave out follows in this order.
OTHERS = (
    *("forward", "clingo", "cpsat", "choco", "pysat", "simd", "minconflicts"),
    *("bitmask", "pyconstraint", "marks", "array", "construct"),
)


def suited(puzzle: Puzzle, task: Task) -> list[str]:
    """The names of the available built-in solvers that take this puzzle and task, best first."""
    return [
        name
        for name in dict.fromkeys(_preferred(puzzle, task) + OTHERS)
        if task in BUILTINS[name].tasks
        and CAPACITIES[name].takes(puzzle)
        and (puzzle.plain or name != "construct")
        and BUILTINS[name].available
    ]


def _preferred(puzzle: Puzzle, task: Task) -> tuple[str, ...]:
    rows = free_rows(puzzle)
    if puzzle.n <= SMALL:
        return ("bitmask", "forward")
    if rows <= SMALL:
        return ("forward", "bitmask")  # bitmask also walks through every placed row
    if _is_tight(puzzle):
        # Few solutions or none, so the work is in refuting: clause learning wins as rows grow.
        learning = ("pysat", "clingo") if task == "first" else ("clingo", "pysat")
        if rows <= 20:
            return ("forward", *learning)
        return (*learning, "forward" if rows <= 32 else "cpsat")
    if task != "first":
        return ("simd", "bitmask") if puzzle.plain and rows <= 16 else ("simd",)
    if puzzle.plain or rows > 300:
        return ("construct", "minconflicts")
    return ("forward", "simd")  # quick enough here, and unlike local search they never give up


def _is_tight(puzzle: Puzzle) -> bool:
    """Whether the free rows have so few open squares that solutions are likely to be scarce.

    Both sides are rough fits to measurements. The hardest published puzzles have about seven open
    squares a row.
    """
    n, rows = puzzle.n, free_rows(puzzle)
    unblocked, unattacked = 1 - len(puzzle.blocked) / n**2, rows / n
    return rows * unblocked * unattacked < 1.5 * sqrt(rows)
