"""`verify`: look for the smallest puzzle that breaks each solver."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from time import monotonic

from msgspec.structs import replace

from harness.judge.answer import Answer, Question
from harness.judge.queens.cases import SIZES_FOR_DIAGNOSIS, generate_cases
from harness.judge.queens.diagnosis import diagnose
from harness.judge.shrinker import shrink
from harness.judge.verdict import Verdict
from harness.results.run import PuzzleRecord
from harness.results.status import Status
from harness.results.verification import Grade, Verification
from harness.results.wording import show_sizes
from harness.session.judging import is_unsolvable, judge_answers
from harness.session.loaded_solver import LoadedSolver
from harness.session.observer import Observer
from harness.session.puzzle_args import Numbers, parse_numbers, puzzle_flags
from harness.session.session import Session, stopped_early
from harness.session.solver_args import pick_solvers
from solvers.errors import InputError, one_of, whole_number
from solvers.loading.spec import Spec
from solvers.protocol import TASKS, Task
from solvers.puzzle import Puzzle

_LARGEST_GENERATED = 200
_MOST_CASES = 100_000
# Budgets count calls, not seconds, so that a verdict is the same on any machine.
_SHRINKING_CALLS = 1_000
_SHRINKING_LIMIT_HITS = 2
_CASES_FOR_DIAGNOSIS = 12

_DEPENDS_ON_HISTORY = (
    "it passes this puzzle in a new process, so it keeps state between calls or is wrong at random"
)


def verify(
    solvers: object,
    n: Numbers = "1..8",
    *,
    task: Task | None = None,
    cases: int = 200,
    seed: int = 0,
    timeout: float | None = 5,
    witness_timeout: float | None = 60,
    memory: int | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Verification:
    """Try each solver on plain boards, `cases` seeded random puzzles, and the edge cases.

    Without `task`, every task that a solver has code for is tested. In a test suite, write
    `harness.verify([my_solver]).raise_for_status()`.
    """
    if task is not None:
        one_of("task", task, TASKS)
    session = Session(observer, timeout, witness_timeout, memory, jobs, scheduler)
    sizes = parse_numbers("--n", n, least=1)
    if whole_number("--cases", cases, least=0) > _MOST_CASES:
        raise InputError(f"--cases {cases} is too many: the most is {_MOST_CASES:,}")
    if cases and sizes[-1] > _LARGEST_GENERATED:
        raise InputError(f"random puzzles go up to n={_LARGEST_GENERATED}: add --cases 0")
    specs = pick_solvers(solvers, session.warn)
    # The witnesses' answers are shared, so that a folder of solvers needs each just once.
    grading = partial(_Grading, session, generate_cases(sizes, cases, seed), defaultdict(list))
    limit_flags = ["--timeout", f"{session.limits.timeout:g}"]
    limit_flags += [] if memory is None else ["--memory", str(memory)]
    grades: dict[str, Grade] = {}

    async def grade(spec: Spec) -> None:
        session.observer.progress(len(grades), len(specs), spec.name)
        solver = LoadedSolver(spec, session)
        graded = await grading(solver, task).grade(limit_flags)
        if graded.status is Status.OK and solver.profile.lists_two_ways and "all" in graded.tasks:
            solver = LoadedSolver(spec.with_option("via", "solve"), session)
            second = await grading(solver, "all").grade(limit_flags)
            graded = graded if second.status is Status.OK else second
        grades[spec.name] = graded

    def so_far() -> Verification:
        results = [grades[spec.name] for spec in specs if spec.name in grades]
        complete = len(results) == len(specs)
        warnings = tuple(session.warnings)
        return Verification(seed=seed, complete=complete, results=results, warnings=warnings)

    try:
        session.run(lambda: session.for_each(specs, grade, session.jobs.slots))
    except (KeyboardInterrupt, InputError) as error:
        if not grades:
            raise
        raise stopped_early(error, so_far()) from None
    return so_far()


class _Grading:
    """One solver on every case in turn, and then the smallest puzzle that shows its failure."""

    def __init__(
        self,
        session: Session,
        cases: Sequence[Puzzle],
        witnesses: defaultdict[Question, list[Answer]],
        solver: LoadedSolver,
        task: Task | None,
    ) -> None:
        self._session, self._cases, self._witnesses = session, cases, witnesses
        self._solver, self._task = solver, task
        self._passed: list[Puzzle] = []
        self._skipped = 0
        self._why_skipped = ""
        self._found_a_solution = False

    @property
    def _tasks(self) -> tuple[Task, ...]:
        return (self._task,) if self._task else self._solver.profile.own_tasks

    async def grade(self, limit_flags: Sequence[str]) -> Grade:
        """`limit_flags` go into the command that reproduces a stop at a limit."""
        solver, began = self._solver, monotonic()
        await solver.load(self._task or "all")
        if stopped := solver.startup.outcome.stopped:
            return Grade(solver=solver.name, status=stopped, message=solver.startup.outcome.message)
        worst = await self._try_cases()
        grade = Grade(
            solver=solver.name,
            status=Status.OK if self._passed else Status.SKIPPED,
            cases=len(self._passed),
            skipped=self._skipped,
            message=self._summary(),
            tasks=self._tasks,
            notes=tuple(filter(None, [solver.profile.reading.describe()])),
        )
        if worst:
            grade = await self._with_failure(grade, worst, limit_flags)
        elif self._passed and self._why_skipped and not self._found_a_solution:
            message = f"it took no case that has a solution: {self._why_skipped}"
            grade = replace(grade, status=Status.UNCONFIRMED, message=message)
        return replace(grade, seconds=monotonic() - began)

    async def _examine(self, task: Task, puzzle: Puzzle, fresh: bool = False) -> Verdict:
        answer = await self._solver.call(task, puzzle, fresh=fresh)
        return (await judge_answers(self._session, [answer], self._witnesses[task, puzzle]))[0]

    async def _with_failure(
        self, grade: Grade, found: Verdict, limit_flags: Sequence[str]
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
            message=found.message,
            counterexample=PuzzleRecord.of(found.answer.puzzle),
            task=found.answer.task,
            diagnosis=diagnosis,
            evidence=found.evidence,
            reproduce=command,
        )

    async def _fails_alone(self, verdict: Verdict) -> bool:
        """Whether it is the puzzle that breaks the solver, and not what came before it."""
        if not verdict.status.failed:
            return True
        again = await self._examine(verdict.answer.task, verdict.answer.puzzle, fresh=True)
        return again.status is not Status.OK

    async def _try_cases(self) -> Verdict | None:
        """The worst verdict. A solver that is too slow for some size may yet be wrong below it."""
        doubts: list[Verdict] = []
        too_large = float("inf")
        for puzzle in self._cases:
            if puzzle.n >= too_large:
                continue
            verdicts = await self._try_case(puzzle)
            bad = [verdict for verdict in verdicts if verdict.status is not Status.OK]
            for verdict in bad:
                if verdict.status.failed or (verdict.status.hit_limit and not puzzle.plain):
                    return min([verdict, *doubts], key=lambda each: each.status.precedence)
                too_large = puzzle.n if verdict.status.hit_limit else too_large
            doubts += bad
            self._skipped += not verdicts
            if verdicts and not bad:
                self._passed.append(puzzle)
                self._found_a_solution |= bool(verdicts[0].answer.count)
        return min(doubts, key=lambda doubt: doubt.status.precedence, default=None)

    async def _try_case(self, puzzle: Puzzle) -> list[Verdict]:
        """A verdict for each task that the solver takes on, up to the first failure."""
        verdicts = []
        for task in self._tasks if puzzle.plain or self._solver.profile.takes_puzzles else ():
            verdict = await self._examine(task, puzzle)
            if verdict.status is Status.SKIPPED:
                self._why_skipped = verdict.message
            elif verdict.status is Status.GAVE_UP and await is_unsolvable(self._session, puzzle):
                self._why_skipped = "it gives up where there is no solution"
            else:
                verdicts.append(verdict)
                if verdict.status.failed or verdict.status.hit_limit:
                    break
        return verdicts

    async def _shrink(self, verdict: Verdict) -> Verdict:
        if verdict.answer.puzzle.plain and (verdict.status.hit_limit or not self._takes_any_size()):
            return verdict  # plain boards came in order of size
        calls, limit_hits = _SHRINKING_CALLS, _SHRINKING_LIMIT_HITS

        async def still_fails(puzzle: Puzzle) -> bool:
            nonlocal verdict, calls, limit_hits
            if not calls or not limit_hits:
                return False
            smaller = await self._examine(verdict.answer.task, puzzle)
            calls, limit_hits = calls - 1, limit_hits - smaller.status.hit_limit
            if smaller.status is verdict.status:
                verdict = smaller
            return verdict is smaller

        await shrink(verdict.answer.puzzle, still_fails)
        return verdict

    def _takes_any_size(self) -> bool:
        """A solver that takes only n may be written for the sizes that `--n` gave, and no other."""
        return self._solver.profile.takes_puzzles

    async def _diagnose(self, verdict: Verdict) -> str | None:
        """Several bugs look alike on the smallest puzzle, so larger ones of its kind are asked."""
        if verdict.status is not Status.WRONG or self._solver.ignores_n:
            return self._solver.ignores_n
        clues = [verdict.clues]
        alike = [case for case in self._cases if _kind(case) == _kind(verdict.answer.puzzle)]
        alike = [
            case
            for case in alike
            if case.n in SIZES_FOR_DIAGNOSIS and case != verdict.answer.puzzle
        ]
        for puzzle in alike[:_CASES_FOR_DIAGNOSIS] if clues[0] else ():
            other = await self._examine(verdict.answer.task, puzzle)
            if other.status is Status.WRONG:
                clues.append(other.clues)
            elif other.status is not Status.OK:
                break
        return diagnose(clues)

    def _summary(self) -> str:
        if not self._passed:
            return f"took none of the cases: {self._why_skipped}"
        sizes = show_sizes(puzzle.n for puzzle in self._passed)
        if not self._solver.profile.takes_puzzles:
            return f"plain boards only, n={sizes} (it takes only n)"
        constrained = sum(not puzzle.plain for puzzle in self._passed)
        skips = f" (skips: {self._why_skipped})" if self._skipped else ""
        plain = len(self._passed) - constrained
        return f"{plain} plain and {constrained} constrained puzzles, n={sizes}{skips}"

    def _reproduction(self, verdict: Verdict, limit_flags: Sequence[str]) -> str:
        spec, task = self._solver.spec, verdict.answer.task
        if not spec.can_be_typed:
            return f"harness.compare([{spec.name}], [{verdict.answer.puzzle!r}], task={task!r})"
        words = ["python", "-m", "harness", "compare", "--solvers", spec.text, "--task", task]
        for flag, values in puzzle_flags(verdict.answer.puzzle).items():
            words += [f"--{flag}", *values]
        return shlex.join([*words, *limit_flags])


def _kind(puzzle: Puzzle) -> tuple[bool, bool]:
    return bool(puzzle.blocked), bool(puzzle.placed)
