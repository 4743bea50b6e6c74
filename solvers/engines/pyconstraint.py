"""python-constraint, a backtracking constraint solver, with a function for each scope.

For queens it has a variable per free row. The textbook model has a function for each pair of rows,
which forward checking calls on every value left. The tuned model has one constraint that knows
which three columns a queen attacks in a row.

Cost: O(k) domain updates per queen placed, for k free rows, where the textbook makes O(k²) calls.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

import constraint

from solvers.engines import rehearse
from solvers.errors import GaveUp, InputError, Unsupported, one_of, whole_number
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle
from solvers.registry import require_supported
from solvers.remainder import Remainder

SOLVERS = {
    "backtracking": "BacktrackingSolver",
    "optimized": "OptimizedBacktrackingSolver",
    "recursive": "RecursiveBacktrackingSolver",
    "minconflicts": "MinConflictsSolver",
}

Read = Callable[[dict[int, int]], Solution]


class PyConstraint:
    def __init__(
        self,
        *,
        model: str = "tuned",
        solver: str | None = None,
        seed: int | None = None,
        steps: int | None = None,
    ) -> None:
        self.model = one_of("model", model, ("tuned", "textbook"))
        self.solver = solver and one_of("solver", solver, SOLVERS)
        if solver and not hasattr(constraint, SOLVERS[solver]):
            raise InputError(f"this release of python-constraint has no {SOLVERS[solver]}")
        if solver == "minconflicts":
            self.model = "textbook"  # the tuned constraint works only by looking ahead
        elif (seed, steps) != (None, None):
            raise InputError("seed and steps are only for solver=minconflicts")
        self.seed = whole_number("seed", seed or 0, 0)
        self.steps = whole_number("steps", 1000 if steps is None else steps, 1)
        self.stats: dict[str, int] = {}

    def warm_up(self, task: Task, puzzle: Puzzle) -> None:
        if puzzle.instance:
            rehearse(PyConstraint, "latin")

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        require_supported("pyconstraint", puzzle)
        if self.solver == "minconflicts":
            raise Unsupported("solver=minconflicts finds one solution only: use --task first")
        # The default: a fixed order of rows in python-constraint2, which lists fastest.
        return self._search(puzzle, self.solver, listing=True)

    def first(self, puzzle: Puzzle) -> Solution | None:
        require_supported("pyconstraint", puzzle)
        smallest_domain_first = "backtracking"
        return next(self._search(puzzle, self.solver or smallest_domain_first, listing=False), None)

    def _search(self, puzzle: Puzzle, name: str | None, *, listing: bool) -> Iterator[Solution]:
        stats = self.stats = {"solutions": 0}  # the library keeps no figures of its own
        arguments = [self.steps] * (name == "minconflicts")
        problem = constraint.Problem(name and getattr(constraint, SOLVERS[name])(*arguments))
        if puzzle.instance:
            read = _add_network(puzzle, problem)
        else:
            read = _add_queens(puzzle, problem, stats if self.model == "tuned" else None)
        if not read:
            return
        if not (puzzle.instance or puzzle.free_rows):
            found: Iterable[dict[int, int]] = [
                {}
            ]  # to the library, a problem without variables has no solution
        elif name == "minconflicts":
            found = [self._repaired(problem)]
        elif name == "recursive":  # which cannot stop between solutions
            found = problem.getSolutions() if listing else [*filter(None, [problem.getSolution()])]
        else:
            found = problem.getSolutionIter()
        for solution in found:
            stats["solutions"] += 1
            yield read(solution)

    def _repaired(self, problem: Any) -> Any:
        callers = random.getstate()
        random.seed(self.seed)  # the library draws from the shared generator
        try:
            if found := problem.getSolution():
                return found
        finally:
            random.setstate(callers)
        raise GaveUp(f"no solution found in {self.steps:,} steps; there may still be one")


def _add_queens(puzzle: Puzzle, problem: Any, tuned_stats: dict[str, int] | None) -> Read | None:
    """How to read a solution, or `None` if it is plain that there is none."""
    if (remainder := Remainder.of(puzzle)) is None:
        return None
    # Variables are numbered in the order to try them, which is how the library breaks ties.
    rows = list(remainder.options) if tuned_stats else sorted(remainder.options)
    for variable, row in enumerate(rows):
        problem.addVariable(variable, list(remainder.options[row]))
    if tuned_stats:
        problem.addConstraint(_NoAttacks(rows, tuned_stats))
    else:
        for (one, row), (other, lower) in combinations(enumerate(rows), 2):
            problem.addConstraint(_apart(lower - row), (one, other))
    return lambda found: remainder.board((rows[at], column) for at, column in found.items())


def _add_network(puzzle: Puzzle, problem: Any) -> Read | None:
    from solvers.network import Network  # which imports CPMpy

    network = Network.of(puzzle)
    if not all(network.domains):  # the library refuses an empty domain
        return None
    for variable, values in enumerate(network.domains):
        problem.addVariable(variable, list(values))
    for each in network.constraints:
        problem.addConstraint(lambda *values, holds=each.holds: holds(values), each.scope)
    return lambda found: tuple(map(found.__getitem__, range(puzzle.width)))


def _apart(gap: int) -> Callable[[int, int], bool]:
    return lambda one, other: one != other and abs(one - other) != gap


class _NoAttacks(constraint.Constraint):  # type: ignore[misc]
    """Hides what the newest queen attacks, and then any queen that this leaves with one square."""

    def __init__(self, rows: list[int], stats: dict[str, int]) -> None:
        self.rows, self.stats, stats["nodes"] = rows, stats, 0

    def preProcess(self, _: Any, domains: Any, *__: Any) -> None:
        """The inherited one would try the values of a lone variable as if they were placed."""
        for variable, domain in domains.items():
            domain.row = self.rows[variable]

    def __call__(self, _: Any, __: Any, assignments: Any, forwardcheck: Any = ()) -> bool:
        """The newest comes last, and `forwardcheck` is the open domains: tests pin both."""
        self.stats["nodes"] += 1
        newest = next(reversed(assignments))
        queens = [(self.rows[newest], assignments[newest])]
        for row, column in queens:
            for domain in forwardcheck:
                if not (gap := domain.row - row):
                    continue
                had_a_choice = len(domain) > 1
                if column in domain:
                    domain.hideValue(column)
                if column - gap in domain:
                    domain.hideValue(column - gap)
                if column + gap in domain:
                    domain.hideValue(column + gap)
                if len(domain) < 2:
                    if not domain:
                        return False
                    if had_a_choice:
                        queens.append((domain.row, domain[0]))
        return True
