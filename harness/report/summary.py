"""One summary of a run, from which every format is laid out: a grid, a ranking and the findings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from harness.results.explanation import Explanation
from harness.results.ranking import Standing, disqualified, rank, scores
from harness.results.run import Result, Run
from harness.results.status import Exit, Status
from harness.results.verification import Verification
from harness.results.wording import counted, duration, listing, puzzle_listing, times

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
VERDICTS = {Exit.PASSED: "Passed", Exit.FAILED: "Failed", Exit.INCONCLUSIVE: "Inconclusive"}
_FAILED = {status for status in Status if status.failed}
_UNDECIDED = set(Status) - _FAILED - {Status.OK}
_VERBS = {
    Status.WRONG: ("is wrong", "are wrong"),
    Status.DISPUTED: ("is disputed", "are disputed"),
    Status.ERROR: ("had an error", "had errors"),
    Status.TIMEOUT: ("ran out of time",) * 2,
    Status.MEMORY: ("ran out of memory",) * 2,
    Status.GAVE_UP: ("gave up",) * 2,
    Status.UNCONFIRMED: ("is unconfirmed", "are unconfirmed"),
}
_CAUSES_PER_SOLVER = 3
_TAIL_LINES = 3
_NUMBERS = re.compile(r"[-\d][\d,.\s]*|(?<=\w)s\b")


class Summary:
    """A run's results by puzzle and solver."""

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
        if any(puzzle.model for puzzle in self.run.puzzles.values()):
            puzzles += f" of {self.run.problem}"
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


@dataclass(frozen=True)
class RankingTable:
    """The ranking as rows of text, with the PAR-2 summary if the run is a suite."""

    headings: list[str]
    rows: list[list[str]]
    """Each row starts with the place and the solver."""
    footnote: str


def ranking_table(summary: Summary) -> RankingTable | None:
    """Lay out the ranking, unless there is neither a rival nor a suite to sum up."""
    standings = summary.standings
    if not summary.is_suite and len(standings) < 2:
        return None
    tally, barred = scores(summary.run), summary.disqualified
    ranked = {standing.solver: standing for standing in standings}
    uneven = len({standing.solved for standing in standings}) > 1
    rows = []
    for solver in dict.fromkeys([*ranked, *(tally if summary.is_suite else ())]):
        standing, score = ranked.get(solver), tally[solver]
        row = {"#": _place(standing), "solver": solver}
        if summary.is_suite or uneven:
            row["solved"] = f"{score.solved:,}/{len(summary.rows):,}"
        if summary.is_suite:
            row["limits hit"] = f"{score.limits_hit:,}"
            row["total"] = duration(score.seconds) if score.solved and solver not in barred else ""
            row["PAR-2"] = "" if score.par2 is None else duration(score.par2)
        elif standing:
            row["total"] = duration(standing.timing.seconds)
        row["ratio"] = times(standing.ratio) if standing and standing.ratio else ""
        rows.append(row)

    notes = []
    if any(standing.tied for standing in standings):
        notes.append("= marks a tie: the samples overlap.")
    if uneven:
        notes.append("Most solved comes first; a ratio covers only puzzles that both passed.")
    if summary.is_suite and (timeout := summary.run.limits.timeout):
        notes.append(f"PAR-2 is the mean time, with {2 * timeout:g} s for each puzzle not solved.")
    if barred:
        notes.append("A solver that failed anywhere is not ranked.")
    return RankingTable(list(rows[0]), [list(row.values()) for row in rows], " ".join(notes))


def _place(standing: Standing | None) -> str:
    return f"{'=' * standing.tied}{standing.place}" if standing else "–"


def failures(run: Run) -> list[Explanation]:
    """Explain each solver's distinct failures once, on the smallest puzzle that shows them best."""
    explanations = []
    for group in _by_cause(result for result in run.results if result.status in _FAILED):
        shown = min(group, key=lambda result: (result.diagnosis is None, result.n))
        others = [result.puzzle for result in group if result is not shown]
        explanations.append(
            Explanation(
                title=f"{shown.solver}: {shown.status} on {shown.puzzle}",
                message=shown.message,
                diagnosis=shown.diagnosis,
                puzzle=run.puzzles.get(shown.puzzle) if shown.evidence else None,
                evidence=shown.evidence,
                footnotes=(f"Also {shown.status} on {puzzle_listing(others)}.",) if others else (),
            )
        )
    return explanations


def remarks(run: Run) -> list[str]:
    """The reasons for skips, limits and doubts, then how solvers were read. Each is said once."""
    said: dict[str, list[str]] = {}
    undecided = (r for r in run.results if r.status in _UNDECIDED)
    for group in _by_cause(undecided):
        first, reason = group[0], group[0].message.partition("\n")[0]
        remark = f"{first.status} on {puzzle_listing([result.puzzle for result in group])}"
        if reason:
            alike = all(result.message.startswith(reason) for result in group)
            remark += f": {reason}" if alike else f"; on {first.puzzle}: {reason}"
        if tail := [line.strip() for line in first.message.split("\n")[2:]][-_TAIL_LINES:]:
            remark += f"; its last output: {' / '.join(tail)}"
        said.setdefault(remark, []).append(first.solver)
    for name, solver in run.solvers.items():
        for note in solver.notes:
            said.setdefault(note, []).append(name)
    return [f"{listing(solvers, 6)}: {remark}" for remark, solvers in said.items()]


def conclusion(summary: Summary) -> str:
    """The verdict and its grounds, and then the winner."""
    run = summary.run
    grounds = _grounds(run)
    if not run.complete:
        expected = len(run.solvers) * len(run.puzzles)
        grounds.append(f"the run was cut short after {len(run.results):,} of {expected:,} results")
    sentence = f"{VERDICTS[run.exit_code]}: {'; '.join(grounds) or 'nothing was run'}."
    return f"{sentence} {_winner(summary.standings)}".rstrip()


def _grounds(run: Run) -> list[str]:
    with_status: dict[Status, dict[str, None]] = {status: {} for status in Status}
    for result in run.results:
        with_status[result.status][result.solver] = None
    if run.ok:
        passed = list(with_status[Status.OK])
        puzzles = counted(len({r.puzzle for r in run.results if r.status is Status.OK}), "puzzle")
        who = f"{passed[0]} is right" if len(passed) == 1 else f"{len(passed)} solvers agree"
        return [f"{who} on {puzzles}{', with some skipped' if with_status[Status.SKIPPED] else ''}"]
    del with_status[Status.OK], with_status[Status.SKIPPED]
    grounds = [
        f"{listing(solvers, 3)} {_VERBS[status][len(solvers) > 1]}"
        for status, solvers in with_status.items()
        if solvers
    ]
    mentioned = {solver for solvers in with_status.values() for solver in solvers}
    if idle := [solver for solver in run.never_passed if solver not in mentioned]:
        grounds.append(f"{listing(idle, 3)} never passed a puzzle")
    grounds += [f"{name} takes n={run.solvers[name].only_n} only" for name in run.of_one_size[:3]]
    return grounds


def _winner(standings: Sequence[Standing]) -> str:
    if len(standings) < 2:
        return ""
    first, second = standings[:2]
    if first.tied:
        return f"{listing(s.solver for s in standings if s.place == 1)} tie for fastest."
    if second.solved < first.solved:
        return f"{first.solver} solved the most."
    if not second.ratio:
        return ""
    return f"{first.solver} is fastest, {times(second.ratio)} as fast as {second.solver}."


def _by_cause(results: Iterable[Result]) -> list[list[Result]]:
    """Group each solver's results that differ only in their numbers.

    A solver with many causes for one status has the later ones folded into its last group.
    """
    groups: dict[tuple[str, Status], dict[str, list[Result]]] = {}
    for result in results:
        causes = groups.setdefault((result.solver, result.status), {})
        summary = result.message.partition("\n")[0]
        cause = result.evidence.kind if result.evidence else _NUMBERS.sub("", summary)
        if cause not in causes and len(causes) == _CAUSES_PER_SOLVER:
            cause = next(reversed(causes))
        causes.setdefault(cause, []).append(result)
    return [group for causes in groups.values() for group in causes.values()]


def verification_conclusion(verification: Verification) -> str:
    tally = Counter(grade.status for grade in verification.results)
    solvers = counted(len(verification.results), "solver")
    parts = [f"{tally.pop(Status.OK, 0):,} of {solvers} verified"]
    parts += [f"{tally[status]:,} {status}" for status in Status if status in tally]
    cut_short = "" if verification.complete else "; the run was cut short"
    verdict = VERDICTS[verification.exit_code]
    return f"{verdict}: {', '.join(parts)} (seed {verification.seed}){cut_short}."
