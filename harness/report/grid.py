"""A run as a grid of puzzles by solvers, from which every kind of table is laid out."""

from collections import Counter
from functools import cached_property

from harness.report.wording import counted, duration, listing
from harness.results.ranking import Standing, disqualified, rank
from harness.results.run import Result, Run
from harness.results.status import Status

MARKS = {
    Status.OK: "✓",
    Status.WRONG: "✗",
    Status.DISPUTED: "✗",
    Status.ERROR: "✗",
    Status.TIMEOUT: "!",
    Status.MEMORY: "!",
    Status.GAVE_UP: "!",
    Status.UNCONFIRMED: "?",
    Status.SKIPPED: "–",
}
LONE = "~"
_MEANINGS = {
    "✓": "shown to be right",
    "✗": "failed",
    "!": "stopped with no answer",
    "?": "no fault found, but nothing confirms it",
    "–": "not run",
}
_TASKS = {"all": "list every solution", "count": "count the solutions", "first": "find a solution"}


class Grid:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.rows: dict[str, dict[str, Result]] = {}
        """The results by puzzle and solver. Puzzles that the run never reached are left out."""
        for result in run.results:
            self.rows.setdefault(result.puzzle, {})[result.solver] = result
        self.solvers = list(dict.fromkeys([*run.solvers, *(r.solver for r in run.results)]))
        self.passed = [result for result in run.results if result.status is Status.OK]

    @cached_property
    def standings(self) -> list[Standing]:
        return rank(self.run)

    @cached_property
    def disqualified(self) -> set[str]:
        return disqualified(self.run)

    @cached_property
    def by_size(self) -> bool:
        """Whether the puzzles are plain boards, known by their size alone."""
        return all(result.puzzle == f"n={result.n}" for result in self.run.results)

    @property
    def is_suite(self) -> bool:
        return len(self.rows) > 1 and (not self.by_size or self.run.task == "first")

    @cached_property
    def repeated(self) -> bool:
        return any(len(result.samples) > 1 for result in self.passed)

    @property
    def title(self) -> str:
        puzzles = counted(len(self.run.puzzles) or len(self.rows), "puzzle")
        return f"{counted(len(self.solvers), 'solver')} on {puzzles}: {_TASKS[self.run.task]}"

    @property
    def headings(self) -> list[str]:
        """The headings of the two columns before the solvers'."""
        answer = "solvable" if self.run.task == "first" else "count"
        return ["n" if self.by_size else "puzzle", answer]

    def label(self, puzzle: str) -> str:
        return puzzle.removeprefix("n=") if self.by_size else puzzle

    def answer(self, puzzle: str) -> str:
        """The confirmed answer, or else an unopposed one followed by a question mark."""
        for status, doubt in ((Status.OK, ""), (Status.UNCONFIRMED, "?")):
            results = self.rows[puzzle].values()
            counts = {r.count for r in results if r.status is status and r.count is not None}
            if len(counts) == 1:
                count = counts.pop()
                found = "yes" if count else "no"
                return (found if self.run.task == "first" else f"{count:,}") + doubt
        return "?"

    def is_lone(self, result: Result) -> bool:
        """Whether this time rests on one sample where others have several."""
        return len(result.samples) < 2 and self.repeated and result.status is Status.OK

    def text(self, result: Result | None) -> str:
        """The time of an `ok`, and the status of anything else."""
        if result is None:
            return ""
        if result.status is not Status.OK or result.seconds is None:
            return result.status.value
        return LONE * self.is_lone(result) + duration(result.seconds)

    def legend(self) -> list[str]:
        used = {MARKS[status] for status in {result.status for result in self.run.results}}
        return [f"{mark} {meaning}" for mark, meaning in _MEANINGS.items() if mark in used]

    def footnote(self) -> str:
        """How the times were taken and the answers confirmed."""
        if not self.passed:
            return ""
        timing = "Times are medians" if self.repeated else "Each time is a single sample"
        if any(map(self.is_lone, self.passed)):
            timing += f"; {LONE} marks a single sample"
        sources = Counter(result.confirmed_by for result in self.passed if result.confirmed_by)
        confirmed = f" Confirmed by {listing(name for name, _ in sources.most_common())}."
        return f"{timing}.{confirmed if sources else ''}"
