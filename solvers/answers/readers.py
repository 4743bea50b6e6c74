"""Which reader suits a puzzle."""

from collections.abc import Callable, Mapping

from solvers.answers.bulk import Rows
from solvers.answers.layouts import is_solution
from solvers.answers.printout import Printout
from solvers.answers.reading import Reading
from solvers.answers.values import Values, allows
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle

Reader = Printout | Values


def reader_of(
    puzzle: Puzzle,
    task: Task,
    reading: Reading,
    counts: Mapping[int, int] | None = None,
    on_rows: Callable[[Rows], None] | None = None,
) -> Reader:
    if puzzle.instance:
        return Values(puzzle, task, reading)
    return Printout(puzzle.n, task, reading, counts, on_rows)


def looks_right(puzzle: Puzzle, solution: Solution) -> bool:
    """Whether it solves the plain puzzle. That guides the reading, and is no verdict."""
    return allows(puzzle, solution) if puzzle.instance else is_solution(solution)
