"""The checker: it validates a stream of boards and proves them distinct."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from harness.judge.answer import Answer, Fault
from harness.judge.boards import (
    Boards,
    BoardSet,
    Coding,
    Keys,
    SeenBoards,
)
from harness.judge.experts import expert_on
from harness.judge.published import published_solutions
from harness.results.outcome import Outcome
from harness.results.run import Evidence
from harness.results.status import Status
from harness.results.wording import counted
from solvers.protocol import Task
from solvers.puzzle import Puzzle

_COPIES = 2  # the keys in the order they came, and sorted
_ALWAYS_SORT_BELOW = 1 << 16
_SAMPLE_COLUMNS = 50_000


def listing_bytes(puzzle: Puzzle) -> int:
    """The memory needed to check a puzzle's whole listing, or 0 if its count is not published."""
    return (published_solutions(puzzle) or 0) * Coding.of(puzzle).key_type.itemsize * _COPIES


class Checker:
    """`name` turns a board's index into words, such as the number of its line.

    If it is `eager`, a duplicate is found by the `take` that brings it, at some cost in speed.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        memory: int,
        name: Callable[[int], str] | None = None,
        *,
        eager: bool = False,
    ) -> None:
        self.fault: Fault | None = None
        self.received = 0
        self.sample: list[Boards] = []
        """The first boards as they came, valid or not, for a diagnosis."""
        self._puzzle, self._coding = puzzle, Coding.of(puzzle)
        self._rules = expert_on(puzzle.problem).rules(puzzle)
        self._name = name or (lambda index: f"{puzzle.words.solution} {index + 1:,}")
        self._capacity = memory // (self._coding.key_type.itemsize * _COPIES)
        self._expected = published_solutions(puzzle) or 0
        self._chunks: list[Keys] = []
        self._distinct = BoardSet.empty(self._coding)
        self._sorted_at = 0
        self._seen = SeenBoards(self._coding) if eager else None

    @property
    def full(self) -> bool:
        return self.received > self._capacity

    def take(self, boards: Boards) -> bool:
        """Check some more boards, and say whether any after them are wanted."""
        if (room := _SAMPLE_COLUMNS // self._puzzle.width - self.received) > 0:
            self.sample.append(boards[:room].copy())
        valid = self._rules.valid(boards)
        if not valid.all():
            index = int(valid.argmin())
            self.fault = self._invalid(self.received + index, tuple(boards[index].tolist()))
            boards = boards[valid]
        self._chunks.append(self._coding.encode(boards))
        self.received += len(valid)
        if not self._seen.add(self._chunks[-1]) if self._seen else self._is_sort_due():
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
            held = counted(self.received, self._puzzle.words.solution)
            message = f"its {held} filled the memory limit: use --task count"
            outcome = replace(outcome, stopped=Status.MEMORY, message=message)
        sample = np.concatenate(self.sample) if self.sample else None
        return Answer(task, self._puzzle, outcome, boards, fault, self.received, sample)

    def _is_sort_due(self) -> bool:
        """Sorting as the stream grows catches an endless one early.

        To sort at each doubling would cost as much as the last sort again. So where the count is
        published, it is done just past that count, past an eighth of it, a 64th and so on.
        """
        received, last = self.received, self._sorted_at
        if received < _ALWAYS_SORT_BELOW or (self._expected < last <= received // 2):
            return True
        return any(last <= self._expected // 8**power < received for power in range(12))

    def _invalid(self, index: int, board: tuple[int, ...]) -> Fault:
        fault = self._rules.fault(board)
        assert fault is not None
        return replace(fault, message=f"{self._name(index)} is invalid: {fault.message}")

    def _sort(self) -> None:
        self._distinct = BoardSet.empty(self._coding)  # frees the last copy before making the next
        keys = np.concatenate(self._chunks)
        keys.sort()
        repeats = keys[1:] == keys[:-1]
        if repeats.any():
            self.fault = self.fault or self._first_repeat()
            keys = keys[np.append(True, ~repeats)]
        self._distinct, self._sorted_at = BoardSet(self._coding, keys), self.received

    def _first_repeat(self) -> Fault:
        keys = np.concatenate(self._chunks)
        order = np.argsort(keys, kind="stable")
        repeats = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
        place = repeats[order[repeats + 1].argmin()]
        earlier, later = order[place : place + 2].tolist()
        board = tuple(self._coding.decode(keys[later : later + 1])[0].tolist())
        message = f"{self._name(later)} is a duplicate of {self._name(earlier)}"
        return Fault(message, Evidence("repeated", board))
