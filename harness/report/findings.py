"""What a run found, in words: its failures, what else needs saying, and the conclusion."""

import re
from collections.abc import Iterable, Sequence

from harness.report.grid import Grid
from harness.report.wording import counted, listing, puzzle_listing, times
from harness.results.explanation import Explanation
from harness.results.ranking import Standing
from harness.results.run import Result, Run
from harness.results.status import Exit, Status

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
_NUMBERS = re.compile(r"[-\d][\d,.\s]*|(?<=\w)s\b")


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
        said.setdefault(remark, []).append(first.solver)
    for name, solver in run.solvers.items():
        for note in solver.notes:
            said.setdefault(note, []).append(name)
    return [f"{listing(solvers, 6)}: {remark}" for remark, solvers in said.items()]


def conclusion(grid: Grid) -> str:
    """The verdict and its grounds, and then the winner."""
    run = grid.run
    grounds = _grounds(run)
    if not run.complete:
        expected = len(run.solvers) * len(run.puzzles)
        grounds.append(f"the run was cut short after {len(run.results):,} of {expected:,} results")
    sentence = f"{VERDICTS[run.exit_code]}: {'; '.join(grounds) or 'nothing was run'}."
    return f"{sentence} {_winner(grid.standings)}".rstrip()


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
