"""One call's answer, after the checker has seen its boards."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from harness.judge.boards import Boards, BoardSet
from harness.judge.checker import Checker, Fault
from harness.results.outcome import Outcome
from harness.results.status import Status
from solvers.driver import Reply
from solvers.protocol import Task


@dataclass(frozen=True, eq=False)
class Answer:
    task: Task
    outcome: Outcome
    boards: BoardSet
    """The valid boards that it gave, which refute others even if it went wrong or was stopped."""
    fault: Fault | None = None
    received: int = 0
    sample: Boards | None = None
    """The first boards as they came. It is whole if it is `received` long."""
    witness: str | None = None
    """The solver's name, if it is a complete built-in one with default options."""
    builtin: str | None = None
    """The solver's name, if it is built in, whatever its options. It never confirms itself."""

    @classmethod
    def checked(cls, task: Task, outcome: Outcome, checker: Checker) -> Self:
        boards = checker.finish()
        fault = checker.fault
        if outcome.stopped is Status.WRONG:
            fault = fault or Fault(outcome.message)
        elif checker.full:
            message = f"its {checker.received:,} boards filled the memory limit: use --task count"
            outcome = replace(outcome, stopped=Status.MEMORY, message=message)
        sample = np.concatenate(checker.sample) if checker.sample else None
        return cls(task, outcome, boards, fault, checker.received, sample)

    @classmethod
    def claiming(cls, task: Task, n: int, count: int | None) -> Self:
        """An answer of which only the number is at hand."""
        return cls(task, Outcome(reply=Reply(count=count)), BoardSet.empty(n))

    @property
    def finished(self) -> bool:
        """Whether it ran to its end with no fault of its own."""
        return not self.outcome.stopped and not self.fault

    @property
    def listed(self) -> bool:
        """Whether it claims that its boards are all there are."""
        return self.finished and self.task != "first" and self.outcome.reply.count is None

    @property
    def count(self) -> int | None:
        """The number of solutions that it claims, right or wrong."""
        if self.outcome.stopped:
            return None
        claimed = self.outcome.reply.count
        return self.received if claimed is None else claimed

    @property
    def digest(self) -> str | None:
        return self.boards.digest if self.listed else None
