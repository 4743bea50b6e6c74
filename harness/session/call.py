"""Where running meets checking: the work that is done beside a worker, here or on a cluster."""

import socket
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic

from harness.execute.worker import Limits, Worker
from harness.judge.answer import Answer, Question
from harness.judge.boards import Boards
from harness.judge.checker import Checker
from harness.judge.experts import expert_on
from solvers.answers.reading import Reading
from solvers.protocol import Task
from solvers.puzzle import Puzzle


@dataclass(frozen=True)
class Call:
    """One checked call, to be made on whichever worker it is given."""

    task: Task
    puzzle: Puzzle
    limits: Limits
    reading: Reading = field(default_factory=Reading)
    silence_means_none: bool = False
    after: Question | None = None
    """A call to make first, unchecked, to see whether it leaves state behind."""
    up_to_symmetry: bool = False

    def __call__(self, worker: Worker, show: Callable[[Boards], None] | None = None) -> Answer:
        """`show` gets the boards as they come, each proved valid and new."""

        def take(boards: Boards) -> bool:
            wanted = checker.take(boards)
            if show and not checker.fault:
                show(boards)
            return wanted

        worker.start(self.limits)
        before = self.after and worker.call(*self.after, self.reading, self.limits, lambda _: True)
        previous, began = worker.last_call, monotonic()
        checker = Checker(self.puzzle, self.limits.memory, eager=bool(show))
        if before and worker.process.killed:
            outcome = before
        else:
            outcome = worker.call(self.task, self.puzzle, self.reading, self.limits, take)
        answer = checker.answer(self.task, outcome)
        whole_classes = expert_on(self.puzzle.problem).whole_classes
        if self.up_to_symmetry and whole_classes and self.task == "all":
            boards, classes = whole_classes(answer.boards, self.puzzle)
            answer = replace(answer, boards=boards, classes=classes)
        _ = answer.digest  # cached now, so that the loop that hands out work is never held up
        return replace(
            answer,
            witness=worker.spec.witness,
            kin=worker.spec.kin(self.puzzle),
            silence_means_none=self.silence_means_none,
            previous=previous,
            host=socket.gethostname(),
            cost=monotonic() - began,
        )
