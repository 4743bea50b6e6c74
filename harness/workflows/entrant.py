"""One solver through a whole workflow, with all that has been learnt about it."""

from dataclasses import replace
from functools import partial

from harness.execute.limits import Limits
from harness.execute.worker import Worker
from harness.judge.answer import Answer
from harness.judge.published import published_solutions
from harness.judge.verdict import Judge
from harness.results.outcome import Outcome, Profile, Startup
from harness.results.status import Status
from harness.workflows.attempt import Attempt, Call, Question
from harness.workflows.lineup import Pick
from harness.workflows.session import Session
from solvers.errors import InputError
from solvers.notation.reading import Reading
from solvers.protocol import TASKS, Task
from solvers.puzzle import Puzzle

# Boards this small are quick for anyone, and no board, count or size on them looks like another.
_PROBES = (Puzzle(5), Puzzle(6))
_PROBE_SECONDS = 3
_REPLAYS = 4


class Entrant:
    def __init__(self, pick: Pick, session: Session, fresh: bool = False) -> None:
        self.spec, self.name, self.named = pick.spec, pick.spec.name, pick.named
        self.startup = Startup(Outcome())
        self.profile = Profile("protocol", True, TASKS, TASKS, Reading())
        self.fresh = fresh
        """Whether each call gets a new worker."""
        self.has_solved = False
        """Whether it has answered a solvable puzzle correctly, which gives its silence meaning."""
        self.fingerprint: str | None = None
        """`None` if a change to its code could go unnoticed."""
        self.ignores_n: str | None = None
        self._session = session

    @property
    def notes(self) -> tuple[str, ...]:
        program = self.profile.style == "program"
        notes = (self.profile.reading.describe(), "times include process start-up" * program)
        return tuple(filter(None, notes))

    async def introduce(self, task: Task) -> None:
        """Load it. If it does not follow the protocol, find out how to read its answers."""
        limits = self._session.settings.limits
        self.startup = await self._session.jobs.run(self.spec, partial(Worker.start, limits=limits))
        if self.startup.refusal and self.named:
            raise InputError(str(self.startup.refusal))
        self.fingerprint = self.startup.fingerprint
        self._learn(self.startup.outcome)
        if self.profile.style != "protocol":
            await self._probe(task, replace(limits, timeout=min(limits.timeout, _PROBE_SECONDS)))

    async def ask(
        self, task: Task, puzzle: Puzzle, limits: Limits | None = None, fresh: bool = False
    ) -> Attempt:
        attempt = await self._call(task, puzzle, limits, fresh=fresh or self.fresh)
        if self.profile.style == "protocol":
            return attempt
        if self.profile.style == "function" and attempt.previous and self.fails(attempt, puzzle):
            attempt = await self._rule_out_state(attempt, puzzle, limits)
        answer = attempt.answer
        if answer.count and self._status(answer, puzzle) is Status.OK:
            self.has_solved = True
        return attempt

    def fails(self, attempt: Attempt, puzzle: Puzzle) -> bool:
        """Whether an answer can be seen to be bad with no other to compare it with."""
        return self._status(attempt.answer, puzzle).failed

    def _status(self, answer: Answer, puzzle: Puzzle) -> Status:
        return Judge(puzzle, [answer]).verdict(answer, self.has_solved).status

    async def _call(
        self,
        task: Task,
        puzzle: Puzzle,
        limits: Limits | None,
        fresh: bool,
        after: Question | None = None,
    ) -> Attempt:
        limits = limits or self._session.settings.limits
        call = Call(task, puzzle, limits, self.profile.reading, after)
        attempt = await self._session.jobs.run(self.spec, call, fresh=fresh, near=puzzle)
        self._learn(attempt.answer.outcome)
        return attempt

    def _learn(self, outcome: Outcome) -> None:
        self.profile = outcome.profile or self.profile
        if not self.profile.fingerprinted:
            self.fingerprint = None
        if outcome.reused_board:
            self._session.warn(
                f"{self.name} yields one list again and again. Each board was taken as it was "
                "when yielded, but list(solve(...)) would lose them: yield tuple(board)."
            )

    async def _rule_out_state(
        self, failed: Attempt, puzzle: Puzzle, limits: Limits | None
    ) -> Attempt:
        """Forgive a failure only if a worker's first call passes and its second always fails.

        With less, a solver that is wrong now and then would pass on another try.
        """
        task = failed.answer.task
        anew = await self._call(task, puzzle, limits, fresh=True)
        if self._status(anew.answer, puzzle) not in (Status.OK, Status.UNCONFIRMED):
            return anew if self.fails(anew, puzzle) else failed
        for before in dict.fromkeys([failed.previous, (task, puzzle)]):
            for _ in range(_REPLAYS):
                second = await self._call(task, puzzle, limits, fresh=True, after=before)
                if not self.fails(second, puzzle):
                    break
            else:
                self._keep_fresh()
                return anew
        return failed

    def _keep_fresh(self) -> None:
        self.fresh = True
        self._session.warn(
            f"{self.name} is right only in a fresh process, so each call gets one. It probably "
            "keeps its answer in a global: reset that at the start of each call."
        )

    async def _probe(self, task: Task, limits: Limits) -> None:
        sizes, counts = set(), set()
        for puzzle in _PROBES:
            answer = (await self.ask(self._offered(task), puzzle, limits)).answer
            if answer.task not in self.profile.tasks:
                answer = (await self.ask(self._offered(task), puzzle, limits)).answer
            if answer.outcome.stopped and answer.outcome.stopped.hit_limit:
                return
            sizes.add(answer.outcome.board_size or (puzzle.n if answer.received else None))
            counts.add(answer.outcome.reply.count)
        if len(sizes) == 1 and (size := sizes.pop()):
            self.ignores_n = await self._explain_constant_size(task, size, limits)
        elif len(counts) == 1 and (count := counts.pop()):
            self.ignores_n = _explain_constant_count(count)

    async def _explain_constant_size(self, task: Task, size: int, limits: Limits) -> str:
        attempt = await self._call(self._offered(task), Puzzle(size), limits, fresh=True)
        fault = attempt.answer.fault
        if fault and fault.evidence and fault.evidence.kind == "repeated":
            return (
                f"its answer holds repeated {size}×{size} boards, whatever n is. If they are left "
                "from a call made on import, clear the list at the start of each call"
            )
        return f"its output does not change with n: its boards are {size}×{size}, so use --n {size}"

    def _offered(self, task: Task) -> Task:
        return task if task in self.profile.tasks else self.profile.own_tasks[0]


def _explain_constant_count(count: int) -> str:
    fits = (n for n in range(4, 28) if published_solutions(Puzzle(n)) == count)
    remedy = next((f", so use --n {n}" for n in fits), "")
    return f"its output does not change with n: it always counts {count:,}{remedy}"
