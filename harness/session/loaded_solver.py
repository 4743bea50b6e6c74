"""One solver through a whole workflow, with all that has been learnt about it."""

from dataclasses import replace
from functools import partial

from harness.execute.worker import Limits, Worker
from harness.judge.answer import Answer
from harness.judge.queens.cases import PROBES
from harness.judge.queens.published import size_with
from harness.judge.verdict import judge_alone
from harness.results.outcome import Outcome, Profile, Startup
from harness.results.status import Status
from harness.session.call import Call
from harness.session.session import Session
from solvers.answers.reading import Reading
from solvers.errors import InputError
from solvers.loading.spec import Spec
from solvers.protocol import TASKS, Task
from solvers.puzzle import Puzzle

_PROBE_SECONDS = 3
_REPLAYS = 4


class LoadedSolver:
    def __init__(self, spec: Spec, session: Session, fresh: bool = False) -> None:
        self.spec, self.name = spec, spec.name
        self.startup = Startup(Outcome())
        self.profile = Profile("protocol", True, TASKS, TASKS, Reading())
        self.fresh = fresh
        """Whether each call gets a new worker."""
        self.fingerprint: str | None = None
        """`None` if a change to its code could go unnoticed."""
        self.ignores_n: str | None = None
        self._session = session
        self._has_solved = False

    @property
    def notes(self) -> tuple[str, ...]:
        program = self.profile.style == "program"
        notes = (self.profile.reading.describe(), "times include process start-up" * program)
        return tuple(filter(None, notes))

    async def load(self, task: Task) -> None:
        """Load it. If it does not follow the protocol, find out how to read its answers."""
        limits = self._session.limits
        self.startup = await self._session.jobs.run(self.spec, partial(Worker.start, limits=limits))
        if self.startup.refusal and self.spec.named:
            raise InputError(str(self.startup.refusal))
        self.fingerprint = self.startup.fingerprint
        self._learn(self.startup.outcome)
        if self.profile.style != "protocol":
            await self._probe(task, replace(limits, timeout=min(limits.timeout, _PROBE_SECONDS)))

    async def call(
        self,
        task: Task,
        puzzle: Puzzle,
        limits: Limits | None = None,
        *,
        fresh: bool = False,
        priority: float = 0,
    ) -> Answer:
        call = self.prepare(task, puzzle, limits)
        answer = await self._make(call, fresh or self.fresh, priority)
        if self.profile.style == "protocol":
            return answer
        if self.profile.style == "function" and answer.previous and _fails(answer):
            answer = await self._rule_out_state(call, answer)
        if answer.count and judge_alone(answer).status is Status.OK:
            self._has_solved = True
        return answer

    def prepare(self, task: Task, puzzle: Puzzle, limits: Limits | None = None) -> Call:
        """A call that carries what has been learnt, for those who need to make it themselves."""
        limits = limits or self._session.limits
        return Call(task, puzzle, limits, self.profile.reading, self._has_solved)

    async def _make(self, call: Call, fresh: bool, priority: float = 0) -> Answer:
        jobs = self._session.jobs
        answer = await jobs.run(self.spec, call, fresh=fresh, near=call.puzzle, priority=priority)
        self._learn(answer.outcome)
        return answer

    def _learn(self, outcome: Outcome) -> None:
        self.profile = outcome.profile or self.profile
        if not self.profile.fingerprinted:
            self.fingerprint = None
        if outcome.reused_board:
            self._session.warn(
                f"{self.name} yields one list again and again. Each board was taken as it was "
                "when yielded, but list(solve(...)) would lose them: yield tuple(board)."
            )

    async def _rule_out_state(self, call: Call, failed: Answer) -> Answer:
        """Forgive a failure only if a worker's first call passes and its second always fails.

        With less, a solver that is wrong now and then would pass on another try.
        """
        anew = await self._make(call, fresh=True)
        if judge_alone(anew).status not in (Status.OK, Status.UNCONFIRMED):
            return anew if _fails(anew) else failed
        for before in dict.fromkeys([failed.previous, (call.task, call.puzzle)]):
            for _ in range(_REPLAYS):
                if not _fails(await self._make(replace(call, after=before), fresh=True)):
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
        for puzzle in PROBES:
            answer = await self.call(self._offered(task), puzzle, limits)
            if answer.task not in self.profile.tasks:
                answer = await self.call(self._offered(task), puzzle, limits)
            if answer.outcome.stopped and answer.outcome.stopped.hit_limit:
                return
            sizes.add(answer.outcome.board_size or (puzzle.n if answer.received else None))
            counts.add(answer.outcome.count)
        if len(sizes) == 1 and (size := sizes.pop()):
            self.ignores_n = await self._explain_constant_size(task, size, limits)
        elif len(counts) == 1 and (count := counts.pop()):
            self.ignores_n = _explain_constant_count(count)

    async def _explain_constant_size(self, task: Task, size: int, limits: Limits) -> str:
        call = self.prepare(self._offered(task), Puzzle(size), limits)
        fault = (await self._make(call, fresh=True)).fault
        if fault and fault.evidence and fault.evidence.kind == "repeated":
            return (
                f"its answer holds repeated {size}×{size} boards, whatever n is. If they are left "
                "from a call made on import, clear the list at the start of each call"
            )
        return f"its output does not change with n: its boards are {size}×{size}, so use --n {size}"

    def _offered(self, task: Task) -> Task:
        return task if task in self.profile.tasks else self.profile.own_tasks[0]


def _fails(answer: Answer) -> bool:
    return judge_alone(answer).status.failed


def _explain_constant_count(count: int) -> str:
    remedy = f", so use --n {n}" if (n := size_with(count)) else ""
    return f"its output does not change with n: it always counts {count:,}{remedy}"
