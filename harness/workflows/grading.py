"""Grading one solver: every case in turn, then the smallest puzzle that shows its failure."""

import shlex
from collections.abc import Sequence
from time import monotonic

from msgspec.structs import replace

from harness.judge.diagnosis import diagnose, find_clues
from harness.judge.shrinker import shrink
from harness.results.run import PuzzleRecord
from harness.results.sizes import show_sizes
from harness.results.status import Status
from harness.results.verification import Grade
from harness.workflows.entrant import Entrant
from harness.workflows.examiner import Examiner, Finding
from harness.workflows.puzzles import puzzle_flags
from solvers.protocol import Task
from solvers.puzzle import Puzzle

# Budgets count calls, not seconds, so that a verdict is the same on any machine.
_SHRINKING_CALLS = 1_000
_SHRINKING_LIMIT_HITS = 2
_CASES_FOR_DIAGNOSIS = 12
_SIZES_FOR_DIAGNOSIS = range(5, 9)

_DEPENDS_ON_HISTORY = (
    "it passes this puzzle in a new process, so it keeps state between calls or is wrong at random"
)


class Grading:
    def __init__(
        self, entrant: Entrant, examiner: Examiner, cases: Sequence[Puzzle], task: Task | None
    ) -> None:
        self._entrant, self._examiner, self._cases, self._task = entrant, examiner, cases, task
        self._passed: list[Puzzle] = []
        self._skipped = 0
        self._why_skipped = ""
        self._found_a_solution = False

    @property
    def _tasks(self) -> tuple[Task, ...]:
        return (self._task,) if self._task else self._entrant.profile.own_tasks

    async def grade(self, limit_flags: Sequence[str]) -> Grade:
        """`limit_flags` go into the command that reproduces a stop at a limit."""
        entrant, began = self._entrant, monotonic()
        await entrant.introduce(self._task or "all")
        if stopped := entrant.startup.outcome.stopped:
            return Grade(
                solver=entrant.name, status=stopped, message=entrant.startup.outcome.message
            )
        worst = await self._try_cases()
        grade = Grade(
            solver=entrant.name,
            status=Status.OK if self._passed else Status.SKIPPED,
            cases=len(self._passed),
            skipped=self._skipped,
            message=self._summary(),
            tasks=self._tasks,
            notes=tuple(filter(None, [entrant.profile.reading.describe()])),
        )
        if worst:
            grade = await self._with_failure(grade, worst, limit_flags)
        elif self._passed and self._why_skipped and not self._found_a_solution:
            message = f"it took no case that has a solution: {self._why_skipped}"
            grade = replace(grade, status=Status.UNCONFIRMED, message=message)
        return replace(grade, seconds=monotonic() - began)

    async def _with_failure(
        self, grade: Grade, found: Finding, limit_flags: Sequence[str]
    ) -> Grade:
        diagnosis: str | None = _DEPENDS_ON_HISTORY
        command = None
        if await self._fails_alone(found):
            smallest = await self._shrink(found)
            found = smallest if smallest is found or await self._fails_alone(smallest) else found
            diagnosis = await self._diagnose(found)
            command = self._reproduction(found, limit_flags if found.status.hit_limit else ())
        return replace(
            grade,
            status=found.status,
            message=found.verdict.message,
            counterexample=PuzzleRecord.of(found.puzzle),
            task=found.answer.task,
            diagnosis=diagnosis,
            evidence=found.verdict.evidence,
            reproduce=command,
        )

    async def _fails_alone(self, finding: Finding) -> bool:
        """Whether it is the puzzle that breaks the solver, and not what came before it."""
        if not finding.status.failed:
            return True
        entrant, task = self._entrant, finding.answer.task
        again = await self._examiner.examine(entrant, task, finding.puzzle, fresh=True)
        return again.status is not Status.OK

    async def _try_cases(self) -> Finding | None:
        """The worst finding. A solver that is too slow for some size may yet be wrong below it."""
        doubts: list[Finding] = []
        too_large = float("inf")
        for puzzle in self._cases:
            if puzzle.n >= too_large:
                continue
            findings = await self._try_case(puzzle)
            bad = [finding for finding in findings if finding.status is not Status.OK]
            for finding in bad:
                if finding.status.failed or (finding.status.hit_limit and not puzzle.plain):
                    return min([finding, *doubts], key=lambda each: each.status.precedence)
                too_large = puzzle.n if finding.status.hit_limit else too_large
            doubts += bad
            self._skipped += not findings
            if findings and not bad:
                self._passed.append(puzzle)
                self._found_a_solution |= bool(findings[0].answer.count)
        return min(doubts, key=lambda doubt: doubt.status.precedence, default=None)

    async def _try_case(self, puzzle: Puzzle) -> list[Finding]:
        """A finding for each task that the solver takes on, up to the first failure."""
        findings = []
        for task in self._tasks if puzzle.plain or self._entrant.profile.takes_puzzles else ():
            finding = await self._examiner.examine(self._entrant, task, puzzle)
            if finding.status is Status.SKIPPED:
                self._why_skipped = finding.verdict.message
            elif finding.status is Status.GAVE_UP and await self._examiner.unsolvable(puzzle):
                self._why_skipped = "it gives up where there is no solution"
            else:
                findings.append(finding)
                if finding.status.failed or finding.status.hit_limit:
                    break
        return findings

    async def _shrink(self, finding: Finding) -> Finding:
        if finding.puzzle.plain and (finding.status.hit_limit or not self._takes_any_size()):
            return finding  # plain boards came in order of size
        calls, limit_hits = _SHRINKING_CALLS, _SHRINKING_LIMIT_HITS

        async def still_fails(puzzle: Puzzle) -> bool:
            nonlocal finding, calls, limit_hits
            if not calls or not limit_hits:
                return False
            smaller = await self._examiner.examine(self._entrant, finding.answer.task, puzzle)
            calls, limit_hits = calls - 1, limit_hits - smaller.status.hit_limit
            if smaller.status is finding.status:
                finding = smaller
            return finding is smaller

        await shrink(finding.puzzle, still_fails)
        return finding

    def _takes_any_size(self) -> bool:
        """A solver that takes only n may be written for the sizes that `--n` gave, and no other."""
        return self._entrant.profile.takes_puzzles

    async def _diagnose(self, finding: Finding) -> str | None:
        """Several bugs look alike on the smallest puzzle, so larger ones of its kind are asked."""
        if finding.status is not Status.WRONG or self._entrant.ignores_n:
            return self._entrant.ignores_n
        clues = [find_clues(finding.answer, finding.judge)]
        alike = [case for case in self._cases if _kind(case) == _kind(finding.puzzle)]
        alike = [
            case for case in alike if case.n in _SIZES_FOR_DIAGNOSIS and case != finding.puzzle
        ]
        for puzzle in alike[:_CASES_FOR_DIAGNOSIS] if clues[0] else ():
            other = await self._examiner.examine(self._entrant, finding.answer.task, puzzle)
            if other.status is Status.WRONG:
                clues.append(find_clues(other.answer, other.judge))
            elif other.status is not Status.OK:
                break
        return diagnose(clues)

    def _summary(self) -> str:
        if not self._passed:
            return f"took none of the cases: {self._why_skipped}"
        sizes = show_sizes(puzzle.n for puzzle in self._passed)
        if not self._entrant.profile.takes_puzzles:
            return f"plain boards only, n={sizes} (it takes only n)"
        constrained = sum(not puzzle.plain for puzzle in self._passed)
        skips = f" (skips: {self._why_skipped})" if self._skipped else ""
        plain = len(self._passed) - constrained
        return f"{plain} plain and {constrained} constrained puzzles, n={sizes}{skips}"

    def _reproduction(self, finding: Finding, limit_flags: Sequence[str]) -> str:
        spec, task = self._entrant.spec, finding.answer.task
        if spec.kind == "object":
            return f"harness.compare([{spec.name}], [{finding.puzzle!r}], task={task!r})"
        words = ["python", "-m", "harness", "compare", "--solvers", spec.text, "--task", task]
        for flag, values in puzzle_flags(finding.puzzle).items():
            words += [f"--{flag}", *values]
        return shlex.join([*words, *limit_flags])


def _kind(puzzle: Puzzle) -> tuple[bool, bool]:
    return bool(puzzle.blocked), bool(puzzle.placed)
