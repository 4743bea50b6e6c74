"""The results of a comparison so far, from which a `Run` can be drawn at any moment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec.structs import replace

from harness.judge.diagnosis import Clues, diagnose
from harness.judge.timing import timing_warnings
from harness.results.run import PuzzleRecord, Result, Run, SolverRecord
from harness.results.status import Status
from harness.workflows.contest import Contest
from harness.workflows.entrant import Entrant
from harness.workflows.resume import still_stands
from solvers.errors import InputError


class Ledger:
    """`plan` is a run with no results yet. What `saved` holds is kept unless it is out of date."""

    def __init__(self, plan: Run, saved: Run | None) -> None:
        self._plan = plan
        self.saved = saved or plan
        if self.saved.task != plan.task:
            raise InputError(
                f"the saved run is for --task {self.saved.task}: resume it with that task"
            )
        self._puzzles: dict[str, PuzzleRecord] = self.saved.puzzles | plan.puzzles
        self._solvers: dict[str, SolverRecord] = self.saved.solvers | plan.solvers
        self._results: dict[str, dict[str, Result]] = defaultdict(dict)  # by solver, then puzzle
        self._clues: dict[str, dict[str, Clues]] = defaultdict(dict)
        self._entrants: dict[str, Entrant] = {}
        for result in self.saved.results:
            same_puzzle = self.saved.puzzles[result.puzzle] == self._puzzles[result.puzzle]
            asked = result.solver in plan.solvers and result.puzzle in plan.puzzles
            if same_puzzle and (not asked or still_stands(result, self.saved.limits, plan.limits)):
                self._results[result.solver][result.puzzle] = result

    def enter(self, entrant: Entrant) -> None:
        """Record a solver that has been loaded, and drop its saved results if it has changed."""
        self._entrants[entrant.name] = entrant
        before = self.saved.solvers.get(entrant.name)
        if not (before and before.fingerprint and before.fingerprint == entrant.fingerprint):
            self._results[entrant.name].clear()

    def withdraw(self, solver: str) -> None:
        if not self._results[solver]:
            del self._solvers[solver]

    def results_on(self, puzzle: str) -> dict[str, Result]:
        return {name: found[puzzle] for name, found in self._results.items() if puzzle in found}

    def record(self, contest: Contest) -> None:
        limits = {
            Status.TIMEOUT: self._plan.limits.timeout,
            Status.MEMORY: self._plan.limits.memory,
        }
        for result, clues in contest.judge():
            if result.status in limits:
                result = replace(result, limit=limits[result.status])
            self._results[result.solver][result.puzzle] = result
            self._clues[result.solver].pop(result.puzzle, None)
            if clues is not None:
                self._clues[result.solver][result.puzzle] = clues

    def doubts(self) -> Iterator[str]:
        """Warnings that take all the results to see."""
        results, hosts = self._in_order(), defaultdict(set)
        yield from timing_warnings(results, self._plan.limits.jobs)
        for result in results:
            if result.seconds is not None and result.host:
                hosts[result.puzzle].update(result.host.split(", "))
        if mixed := [puzzle for puzzle in self._puzzles if len(hosts[puzzle]) > 1]:
            yield (
                f"the solvers were not all timed on one host for {_some(mixed)}, "
                "so compare those times with care"
            )
        if absent := [name for name in self.saved.solvers if name not in self._plan.solvers]:
            yield (
                f"the saved results of {_some(absent)} are kept as they were: "
                "name a solver to have it checked for changes"
            )

        if gaps := self._gaps():
            yield (
                f"the saved run lacks, or has only outdated results for, {_some(gaps)}: "
                "resume it with all its solvers and puzzles"
            )

    def run(self, complete: bool, warnings: Iterable[str]) -> Run:
        diagnoses = {name: self._diagnosis(name) for name in self._solvers}
        results = [
            replace(result, diagnosis=diagnoses[result.solver])
            if result.puzzle in self._clues[result.solver]
            else result
            for result in self._in_order()
        ]
        return replace(
            self._plan,
            complete=complete and not self._gaps(),
            solvers={name: self._solver_record(name) for name in self._solvers},
            puzzles=self._puzzles,
            results=results,
            warnings=tuple(warnings),
        )

    def _in_order(self) -> list[Result]:
        places = product(self._puzzles, [self._results[solver] for solver in self._solvers])
        return [results[puzzle] for puzzle, results in places if puzzle in results]

    def _gaps(self) -> list[str]:
        """What the saved run had or meant to have, which this one neither keeps nor asks for."""
        saved, plan = self.saved, self._plan
        had = ((result.solver, result.puzzle) for result in saved.results)
        return [
            f"{solver} on {puzzle}"
            for solver, puzzle in (had if saved.complete else product(saved.solvers, saved.puzzles))
            if puzzle not in self._results[solver]
            and not (solver in plan.solvers and puzzle in plan.puzzles)
        ]

    def _diagnosis(self, solver: str) -> str | None:
        clues = self._clues[solver]
        return (self._entrants[solver].ignores_n or diagnose(clues.values())) if clues else None

    def _solver_record(self, name: str) -> SolverRecord:
        if not (entrant := self._entrants.get(name)):
            return self.saved.solvers.get(name, self._solvers[name])
        return replace(
            self._solvers[name],
            version=entrant.startup.version,
            fingerprint=entrant.fingerprint,
            startup_seconds=entrant.startup.outcome.seconds,
            notes=entrant.notes,
        )


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
