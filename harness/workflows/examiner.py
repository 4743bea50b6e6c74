"""Putting one question to one solver, and judging the answer."""

from collections import defaultdict
from dataclasses import dataclass, replace

from harness.judge.answer import Answer
from harness.judge.verdict import Judge, Verdict
from harness.results.status import Status
from harness.workflows.entrant import Entrant
from harness.workflows.session import Session
from harness.workflows.witness import call_witnesses, consult, explain_unconfirmed
from solvers.protocol import Task
from solvers.puzzle import Puzzle


@dataclass(frozen=True)
class Finding:
    answer: Answer
    judge: Judge
    verdict: Verdict

    @property
    def puzzle(self) -> Puzzle:
        return self.judge.puzzle

    @property
    def status(self) -> Status:
        return self.verdict.status


class Examiner:
    """It remembers what witnesses said, so that a folder of solvers needs each just once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._heard: dict[tuple[Puzzle, Task], list[Answer]] = defaultdict(list)

    async def examine(
        self, entrant: Entrant, task: Task, puzzle: Puzzle, fresh: bool = False
    ) -> Finding:
        answer = (await entrant.ask(task, puzzle, fresh=fresh)).answer
        return await self.judge(answer, puzzle, entrant.has_solved)

    async def judge(self, answer: Answer, puzzle: Puzzle, silence_means_none: bool) -> Finding:
        key = puzzle, answer.task
        witnesses = self._heard[key] = await call_witnesses(
            self._session, puzzle, answer.task, [answer], self._heard[key]
        )
        judge = Judge(puzzle, [answer, *witnesses])
        verdict = judge.verdict(answer, silence_means_none)
        verdict = replace(verdict, message=explain_unconfirmed(verdict, witnesses))
        return Finding(answer, judge, verdict)

    async def unsolvable(self, puzzle: Puzzle) -> bool:
        answers = await consult(self._session, puzzle, "first", avoiding=())
        return any(answer.witness and answer.count == 0 for answer in answers)
