"""Where running meets checking: the work that is done beside a worker, here or on a cluster."""

import socket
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

Question = tuple[Task, Puzzle]


@dataclass(frozen=True)
class Attempt:
    answer: Answer
    previous: Question | None
    """The same worker's call before this one, unless it was new."""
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
    after: Question | None = None
    """A call to make first, unchecked, to see whether it leaves state behind."""

    def __call__(self, worker: Worker) -> Attempt:
        worker.start(self.limits)
        if self.after:
            worker.call(*self.after, self.reading, self.limits, lambda _: True)
        previous, began = worker.last_call, monotonic()
        checker = Checker(self.puzzle, self.limits.memory)
        outcome = worker.call(self.task, self.puzzle, self.reading, self.limits, checker.take)
        answer = credited(Answer.checked(self.task, outcome, checker), worker.spec)
        _ = answer.digest  # cached now, so that the loop that hands out work is never held up
        return Attempt(answer, previous, socket.gethostname(), monotonic() - began)


def credited(answer: Answer, spec: Spec) -> Answer:
    entry = builtin(spec)
    return replace(answer, witness=witness_name(spec), builtin=entry.name if entry else None)


def witness_name(spec: Spec) -> str | None:
    """Its name, if `spec` is a complete built-in solver with default options."""
    entry = builtin(spec)
    return entry.name if entry and entry.complete and not spec.options else None
