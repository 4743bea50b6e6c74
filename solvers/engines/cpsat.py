"""OR-Tools CP-SAT, a clause-learning constraint solver, on any problem.

Queens has two models of its own, a tuned one and the textbook's. Others go through CPMpy.

It learns from each dead end, which decides hard blocked boards. For listing, learning is mostly
overhead, so the tuned search follows a fixed order and forgets its clauses early.

Cost: a variable per open square. With `workers` above 1, listing may lose or repeat solutions.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from ortools.sat.python import cp_model

from solvers.background import pull
from solvers.engines import rehearse
from solvers.engines.reformulation import Reformulation
from solvers.errors import one_of, whole_number
from solvers.modelling.source import file_of
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle
from solvers.registry import require_supported
from solvers.remainder import Remainder

Read = Callable[[cp_model.CpSolverSolutionCallback], Solution | None]
"""Takes the solution from a callback, unless it has been taken before."""


class CpSat:
    def __init__(self, *, model: str = "tuned", workers: int = 1) -> None:
        is_a_file = file_of(str(model))
        self.model = None if is_a_file else one_of("model", model, MODELS)
        self.reformulation = Reformulation(model if is_a_file else None)
        self.workers = whole_number("workers", workers, 1, 256)
        self.stats = {"branches": 0, "conflicts": 0}

    def warm_up(self, task: Task, puzzle: Puzzle) -> None:
        rehearse(CpSat, "latin" if puzzle.instance or not self.model else puzzle.problem)
        self.reformulation.prepare(puzzle)

    def solve(self, puzzle: Puzzle) -> Generator[Solution, None, None]:
        require_supported("cpsat", puzzle)
        return self._search(puzzle, listing=True)

    def first(self, puzzle: Puzzle) -> Solution | None:
        require_supported("cpsat", puzzle)
        with closing(self._search(puzzle, listing=False)) as solutions:
            return next(solutions, None)

    def _search(self, puzzle: Puzzle, *, listing: bool) -> Generator[Solution, None, None]:
        stats = self.stats = {"branches": 0, "conflicts": 0}
        solver, name = cp_model.CpSolver(), None if puzzle.instance else self.model
        if not name:
            model, read = _translated(*self.reformulation.model(puzzle), puzzle.width)
        elif remainder := Remainder.of(puzzle):
            model, read = _for_queens(remainder, name)
        else:
            return
        solver.parameters.enumerate_all_solutions = listing
        solver.parameters.num_workers = self.workers
        solver.parameters.catch_sigint_signal = False  # or Ctrl-C looks like a finished search
        if listing and name == "tuned":
            solver.parameters.search_branching = cp_model.FIXED_SEARCH
            solver.parameters.use_sat_inprocessing = False
            solver.parameters.clause_cleanup_period = 100
            solver.parameters.clause_cleanup_lbd_bound = 0

        def search(emit: Callable[[Solution], None]) -> None:
            class Report(cp_model.CpSolverSolutionCallback):
                def on_solution_callback(self) -> None:
                    if solution := read(self):
                        emit(solution)

            status = solver.solve(model, Report())
            stats.update(branches=solver.num_branches, conflicts=solver.num_conflicts)
            if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                raise RuntimeError(f"CP-SAT stopped unfinished: {solver.status_name(status)}")

        yield from pull(search, solver.stop_search)


def _translated(model: Any, variables: list[Any], width: int) -> tuple[cp_model.CpModel, Read]:
    """CPMpy's translation. The helpers that it adds must not repeat a solution; the model's may."""
    import cpmpy as cp

    engine = cp.SolverLookup.get("ortools", model)
    own = engine.solver_vars(variables)
    has_helpers, seen = len(engine.ort_model.proto.variables) > len(own), set()

    def read(found: cp_model.CpSolverSolutionCallback) -> Solution | None:
        if (values := tuple(map(found.value, own))) in seen:
            return None
        if has_helpers:
            seen.add(values)
        return values[:width]

    return engine.ort_model, read


def _for_queens(remainder: Remainder, name: str) -> tuple[cp_model.CpModel, Read]:
    model, rows, board = cp_model.CpModel(), remainder.options, remainder.board
    columns = MODELS[name](model, remainder)
    return model, lambda found: board(zip(rows, map(found.value, columns), strict=True))


def textbook(model: cp_model.CpModel, remainder: Remainder) -> list[cp_model.LinearExpr]:
    """An integer per row; the columns, the sums and the differences are all different."""
    queens = {
        row: model.new_int_var_from_domain(cp_model.Domain.from_values(columns), f"row {row}")
        for row, columns in sorted(remainder.options.items())
    }
    for slope in (-1, 0, 1):
        model.add_all_different(queen + slope * row for row, queen in queens.items())
    return [queens[row] for row in remainder.options]


def tuned(model: cp_model.CpModel, remainder: Remainder) -> list[cp_model.LinearExpr]:
    """A Boolean per open square, and no helper variable, which could repeat a solution."""
    queen = {square: model.new_bool_var("") for square in remainder.squares()}
    for line in remainder.straights():
        model.add_exactly_one(queen[square] for square in line)
    for line in remainder.diagonals():
        model.add_at_most_one(queen[square] for square in line)
    model.add_decision_strategy(
        list(queen.values()), cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE
    )
    return [
        cp_model.LinearExpr.weighted_sum([queen[row, column] for column in columns], columns)
        for row, columns in remainder.options.items()
    ]


MODELS = {"tuned": tuned, "textbook": textbook}
"""Each returns, for every free row, an expression for its queen's column."""
