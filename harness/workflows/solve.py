"""`solve`: a puzzle's solutions as a stream, each checked before it is shown."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from threading import Semaphore

from harness.execute.pool import Pool
from harness.execute.worker import Worker
from harness.judge.answer import Answer
from harness.judge.boards import Boards
from harness.judge.checker import Checker
from harness.judge.verdict import Judge, Verdict
from harness.results.status import Status
from harness.workflows.entrant import Entrant
from harness.workflows.lineup import pick_one
from harness.workflows.session import Session
from solvers.errors import InputError
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle
from solvers.registry import builtin
from solvers.symmetry import canonical


class Solving:
    """Run `solutions` to its end, and then `verdict` says whether the solver stayed honest."""

    def __init__(
        self, puzzle: Puzzle, solver: str | None, limit: int | None, unique: bool, session: Session
    ) -> None:
        self._puzzle, self._limit, self._unique, self._session = puzzle, limit, unique, session
        self._task: Task = "first" if limit == 1 else "all"
        self.entrant = Entrant(pick_one(solver, puzzle, self._task), session)
        self.verdict = Verdict(Status.OK)
        self.answered = True
        """False if it failed, stopped or was silent before all that was asked for was shown."""
        self.shown = 0

    def solutions(self) -> Generator[Solution, None, None]:
        with closing(self._batches()) as batches:
            boards = (tuple(board) for batch in batches for board in batch.tolist())
            for board in self._one_per_class(boards) if self._unique else boards:
                self.shown += 1
                yield board
                if self.shown == self._limit:
                    return

    def _one_per_class(self, boards: Iterator[Solution]) -> Iterator[Solution]:
        seen = set()
        for board in boards:
            if (form := canonical(board, self._puzzle)) not in seen:
                seen.add(form)
                yield board

    def _batches(self) -> Generator[Boards, None, None]:
        """The worker's watcher runs in a thread, and keeps one batch ahead of the reader."""
        entrant, limits = self.entrant, self._session.settings.limits
        if not builtin(entrant.spec):
            self._session.run(lambda: entrant.introduce(self._task))
        checker = Checker(self._puzzle, limits.memory)
        batches: SimpleQueue[Boards | None] = SimpleQueue()
        room = Semaphore()

        def pass_on(boards: Boards) -> bool:
            wanted = checker.take(boards)
            if not checker.fault:
                room.acquire()
                batches.put(boards)
            return wanted

        def call(worker: Worker) -> Answer:
            startup = worker.start(limits)
            if startup.refusal:
                raise InputError(str(startup.refusal))
            tasks = (startup.outcome.profile or entrant.profile).tasks
            task: Task = (
                self._task if "all" in tasks and "all" in entrant.profile.tasks else "first"
            )
            if task != self._task:
                self._session.warn(f"{entrant.name} finds one solution only, and cannot list more")
            outcome = worker.call(task, self._puzzle, entrant.profile.reading, limits, pass_on)
            return Answer.checked(task, outcome, checker)

        pool = Pool(announce=self._session.announce)
        with ThreadPoolExecutor(1) as thread:
            try:
                ended = thread.submit(pool.run, entrant.spec, call)
                ended.add_done_callback(lambda _: batches.put(None))
                while (boards := batches.get()) is not None:
                    room.release()
                    yield boards
                answer = ended.result()
            finally:
                pool.close()
                room.release(4)  # more than the watcher can still ask for once its worker is dead
        self.verdict = Judge(self._puzzle, [answer]).verdict(answer, entrant.has_solved)
        unexplained = answer.outcome.reply.silent and not entrant.has_solved
        self.answered = answer.finished and not unexplained and not self.verdict.status.failed
