"""Where running meets checking: the work that is done beside a worker, here or on a cluster."""

import socket
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from time import monotonic

from harness.execute.limits import Limits
from harness.execute.worker import Worker
from harness.judge.answer import Answer
from harness.judge.checker import Checker
from solvers.notation.reading import Reading
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import builtin
from solvers.spec import Spec

History = Sequence[tuple[Task, Puzzle]]


@dataclass(frozen=True)
class Attempt:
    answer: Answer
    earlier: History
    """The calls that the same worker had already made."""
    host: str
    cost: float
    """Seconds spent on it, checking included."""


@dataclass(frozen=True)
class Call:
    """One checked call, to be made on whichever worker it is given."""

    task: Task
    puzzle: Puzzle
    limits: Limits
    reading: Reading = field(default_factory=Reading)
    after: History = ()
    """Calls to make first, unchecked, to bring a worker into a given state."""

    def __call__(self, worker: Worker) -> Attempt:
        worker.start(self.limits)
        for task, puzzle in self.after:
            if worker.call(task, puzzle, self.reading, self.limits, lambda _: True).stopped:
                break
        earlier, began = tuple(worker.history), monotonic()
        checker = Checker(self.puzzle, self.limits.memory)
        outcome = worker.call(self.task, self.puzzle, self.reading, self.limits, checker.take)
        answer = Answer.checked(self.task, outcome, checker)
        answer = replace(answer, witness=witness_name(worker.spec))
        _ = answer.digest  # cached now, so that the loop that hands out work is never held up
        return Attempt(answer, earlier, socket.gethostname(), monotonic() - began)


def witness_name(spec: Spec) -> str | None:
    """Its name, if `spec` is a complete built-in solver with default options."""
    entry = builtin(spec)
    return entry.name if entry and entry.complete and not spec.options else None
