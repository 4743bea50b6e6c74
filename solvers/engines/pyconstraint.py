"""python-constraint, a backtracking constraint solver, with a function for each scope.

For queens it has a variable per free row. The textbook model has a function for each pair of rows,
which forward checking calls on every value left. The tuned model has one constraint that knows
which three columns a queen attacks in a row.

Cost: O(k) domain updates per queen placed, for k free rows, where the textbook makes O(k²) calls.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import combinations
from typing import Any

import constraint

from solvers.engines import rehearse
from solvers.errors import one_of
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle
from solvers.registry import require_supported
from solvers.remainder import Remainder


class PyConstraint:
    def __init__(self, *, model: str = "tuned") -> None:
        self.model = one_of("model", model, ("tuned", "textbook"))
        self.stats: dict[str, int] = {}

    def warm_up(self, task: Task, puzzle: Puzzle) -> None:
        if puzzle.instance:
            rehearse(PyConstraint, "latin")

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        require_supported("pyconstraint", puzzle)
        # The default: a fixed order of rows in python-constraint2, which lists fastest.
        return self._search(puzzle, constraint.Problem())

    def first(self, puzzle: Puzzle) -> Solution | None:
        require_supported("pyconstraint", puzzle)
        smallest_domain_first = constraint.BacktrackingSolver()
        return next(self._search(puzzle, constraint.Problem(smallest_domain_first)), None)

    def _search(self, puzzle: Puzzle, problem: Any) -> Iterator[Solution]:
        stats = self.stats = {"solutions": 0}  # the library keeps no figures of its own
        search = (
            _any_problem(puzzle, problem)
            if puzzle.instance
            else self._queens(puzzle, problem, stats)
        )
        with closing(search):
            for solution in search:
                stats["solutions"] += 1
                yield solution

    def _queens(
        self, puzzle: Puzzle, problem: Any, stats: dict[str, int]
    ) -> Generator[Solution, None, None]:
        if (remainder := Remainder.of(puzzle)) is None:
            return
        if not remainder.options:  # to the library, a problem without variables has no solution
            yield remainder.board([])
            return
        # Variables are numbered in the order to try them, which is how the library breaks ties.
        rows = list(remainder.options) if self.model == "tuned" else sorted(remainder.options)
        for variable, row in enumerate(rows):
            problem.addVariable(variable, list(remainder.options[row]))
        if self.model == "tuned":
            stats["nodes"] = 0
            problem.addConstraint(_NoAttacks(rows, stats))
        else:
            for (one, row), (other, lower) in combinations(enumerate(rows), 2):
                problem.addConstraint(_apart(lower - row), (one, other))
        for found in problem.getSolutionIter():
            yield remainder.board((rows[variable], column) for variable, column in found.items())


def _any_problem(puzzle: Puzzle, problem: Any) -> Generator[Solution, None, None]:
    from solvers.network import Network  # which imports CPMpy

    network = Network.of(puzzle)
    if not all(network.domains):  # the library refuses an empty domain
        return
    for variable, values in enumerate(network.domains):
        problem.addVariable(variable, list(values))
    for each in network.constraints:
        problem.addConstraint(lambda *values, holds=each.holds: holds(values), each.scope)
    for found in problem.getSolutionIter():
        yield tuple(map(found.__getitem__, range(puzzle.width)))


def _apart(gap: int) -> Callable[[int, int], bool]:
    return lambda one, other: one != other and abs(one - other) != gap


class _NoAttacks(constraint.Constraint):  # type: ignore[misc]
    """Hides what the newest queen attacks. Older queens hid theirs when they were placed."""

    def __init__(self, rows: list[int], stats: dict[str, int]) -> None:
        self.stats = stats
        self.gaps = [[(other, rows[other] - row) for other in range(len(rows))] for row in rows]

    def preProcess(self, *_: Any) -> None:
        """The inherited one would try the values of a lone variable as if they were placed."""

    def __call__(self, _: Any, domains: Any, assignments: Any, forwardcheck: Any = False) -> bool:
        self.stats["nodes"] += 1
        newest = next(reversed(assignments))  # undocumented, so a test pins it
        column = assignments[newest]
        for other, gap in self.gaps[newest]:
            if other not in assignments:
                domain = domains[other]
                if column in domain:
                    domain.hideValue(column)
                if column - gap in domain:
                    domain.hideValue(column - gap)
                if column + gap in domain:
                    domain.hideValue(column + gap)
                if not domain:
                    return False
        return True
