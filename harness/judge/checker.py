"""The checker: it validates a stream of boards and proves them distinct."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from harness.judge.answer import Answer, Fault
from harness.judge.boards import Boards, BoardSet, Keys, SeenBoards, decode, encode, key_bytes
from harness.judge.queens.published import published_solutions
from harness.judge.queens.rules import Rules
from harness.results.outcome import Outcome
from harness.results.run import Evidence
from harness.results.status import Status
from solvers.protocol import Task
from solvers.puzzle import Puzzle

_COPIES = 2  # the keys in the order they came, and sorted
_ALWAYS_SORT_BELOW = 1 << 16
_SAMPLE_COLUMNS = 50_000


def listing_bytes(puzzle: Puzzle) -> int:
    """The memory needed to check a puzzle's whole listing, or 0 if its count is not published."""
    return (published_solutions(puzzle) or 0) * key_bytes(puzzle.n) * _COPIES


class Checker:
    """`name` turns a board's index into words, such as the number of its line.

    If it is `eager`, a duplicate is found by the `take` that brings it, at some cost in speed.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        memory: int,
        name: Callable[[int], str] = lambda index: f"board {index + 1:,}",
        *,
        eager: bool = False,
    ) -> None:
        self.fault: Fault | None = None
        self.received = 0
        self.sample: list[Boards] = []
        """The first boards as they came, valid or not, for a diagnosis."""
        self._puzzle, self._n, self._rules, self._name = puzzle, puzzle.n, Rules(puzzle), name
        self._capacity = memory // (key_bytes(puzzle.n) * _COPIES)
        self._chunks: list[Keys] = []
        self._distinct = BoardSet.empty(puzzle.n)
        self._sorted_at = 0
        self._seen = SeenBoards(puzzle.n) if eager else None

    @property
    def full(self) -> bool:
        return self.received > self._capacity

    def take(self, boards: Boards) -> bool:
        """Check some more boards, and say whether any after them are wanted."""
        if (room := _SAMPLE_COLUMNS // self._n - self.received) > 0:
            self.sample.append(boards[:room].copy())
        valid = self._rules.valid(boards)
        if not valid.all():
            index = int(valid.argmin())
            self.fault = self._invalid(self.received + index, tuple(boards[index].tolist()))
            boards = boards[valid]
        self._chunks.append(encode(boards))
        self.received += len(valid)
        # Sorting at each doubling catches an endless stream early, for twice the cost of one sort.
        is_due = self.received < _ALWAYS_SORT_BELOW or self.received >= 2 * self._sorted_at
        if not self._seen.add(self._chunks[-1]) if self._seen else is_due:
            self._sort()
        return not self.fault and not self.full

    def finish(self) -> BoardSet:
        """The valid boards. Only after this is `fault` final."""
        if self._sorted_at < self.received:
            self._sort()
        return self._distinct

    def answer(self, task: Task, outcome: Outcome) -> Answer:
        """The boards that were taken, together with how the call ended."""
        boards, fault = self.finish(), self.fault
        if outcome.stopped is Status.WRONG:
            fault = fault or Fault(outcome.message)
        elif self.full:
            message = f"its {self.received:,} boards filled the memory limit: use --task count"
            outcome = replace(outcome, stopped=Status.MEMORY, message=message)
        sample = np.concatenate(self.sample) if self.sample else None
        return Answer(task, self._puzzle, outcome, boards, fault, self.received, sample)

    def _invalid(self, index: int, board: tuple[int, ...]) -> Fault:
        fault = self._rules.fault(board)
        assert fault is not None
        return replace(fault, message=f"{self._name(index)} is invalid: {fault.message}")

    def _sort(self) -> None:
        self._distinct = BoardSet.empty(self._n)  # frees the last copy before making the next
        keys = np.concatenate(self._chunks)
        keys.sort()
        repeats = keys[1:] == keys[:-1]
        if repeats.any():
            self.fault = self.fault or self._first_repeat()
            keys = keys[np.append(True, ~repeats)]
        self._distinct, self._sorted_at = BoardSet(self._n, keys), self.received

    def _first_repeat(self) -> Fault:
        keys = np.concatenate(self._chunks)
        order = np.argsort(keys, kind="stable")
        repeats = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
        place = repeats[order[repeats + 1].argmin()]
        earlier, later = order[place : place + 2].tolist()
        board = tuple(decode(keys[later : later + 1], self._n)[0].tolist())
        message = f"{self._name(later)} is a duplicate of {self._name(earlier)}"
        return Fault(message, Evidence("repeated", board))
