"""Which built-in solvers suit a puzzle. It imports none of them, and looks at no row."""

from collections.abc import Iterator, Sequence
from math import inf, sqrt

from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import BUILTINS, Comparison, When

_SMALL = 12
"""Up to this many free rows, plain Python finishes in about the time that a library loads."""
_LARGEST_ROW_BY_ROW = 16


def suited(puzzle: Puzzle, task: Task) -> list[str]:
    """The names of the available built-in solvers that take this puzzle and task, best first."""
    kinds = {*_kinds_of_work(puzzle, task), When.OTHERWISE}
    places = {
        name: min((entry.advised[when] for when in kinds & entry.advised.keys()), default=inf)
        for name, entry in BUILTINS.items()
        if task in entry.tasks and not entry.refusal(puzzle) and entry.available
    }
    return sorted(places, key=places.__getitem__)


def compared_by_default(puzzles: Sequence[Puzzle], task: Task, from_files: bool) -> list[str]:
    """The built-in solvers that a comparison runs if none is named. An extra must be installed."""
    plain = all(puzzle.plain for puzzle in puzzles)
    small = all(puzzle.n <= _LARGEST_ROW_BY_ROW for puzzle in puzzles)
    kinds: dict[Comparison, bool] = {task: True}
    if any(puzzle.instance for puzzle in puzzles):
        kinds = {"model": True}
    elif task == "first" and plain:
        kinds["first, all solvable"] = not any(puzzle.n in (2, 3) for puzzle in puzzles)
    elif task == "first" or from_files or not (plain or small):
        kinds = {"hard": True, "hard, all small": small}
    return [
        name
        for name, entry in BUILTINS.items()
        if any(map(kinds.get, entry.compared))
        and not (entry.library and entry.library.extra and not entry.available)
    ]


def _kinds_of_work(puzzle: Puzzle, task: Task) -> Iterator[When]:
    rows = puzzle.free_rows
    if puzzle.instance:
        yield When.MODEL
    elif rows <= _SMALL:
        yield When.SMALL if puzzle.n <= _SMALL else When.FEW_FREE_ROWS
    elif _is_tight(puzzle):
        yield from (When.TIGHT, When.TIGHT_FIRST if task == "first" else When.TIGHT_LISTING)
        if rows <= 32:
            yield When.TIGHT_UP_TO_20 if rows <= 20 else When.TIGHT_UP_TO_32
    elif task == "first":
        yield When.PLAIN_OR_HUGE_FIRST if puzzle.plain or rows > 300 else When.FIRST
    else:
        yield When.LISTING
        if puzzle.plain and rows <= _LARGEST_ROW_BY_ROW:
            yield When.SMALL_PLAIN_LISTING


def _is_tight(puzzle: Puzzle) -> bool:
    """Whether the free rows have so few open squares that solutions are likely to be scarce.

    Both sides are rough fits to measurements. The hardest published puzzles have about seven open
    squares a row.
    """
    n, rows = puzzle.n, puzzle.free_rows
    unblocked, unattacked = 1 - len(puzzle.blocked) / n**2, rows / n
    return rows * unblocked * unattacked < 1.5 * sqrt(rows)
