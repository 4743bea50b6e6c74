"""A function of n or a program behind the protocol's methods, for callers of `solvers.get`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any

from solvers.answers.layouts import is_solution
from solvers.answers.reading import PROBES, Known
from solvers.loading.driver import Driver
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle

_PROBE_SECONDS = 20


class Adapter:
    """Each call runs to its end, so it is not lazy."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._studied_on: str | None = None

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        return iter(self._ask("all", puzzle)[0])

    def count(self, puzzle: Puzzle) -> int:
        boards, count = self._ask("count", puzzle)
        return len(boards) if count is None else count

    def first(self, puzzle: Puzzle) -> Solution | None:
        return next(iter(self._ask("first", puzzle)[0]), None)

    def _ask(self, task: Task, puzzle: Puzzle) -> tuple[list[Solution], int | None]:
        collector = _Collector()
        if self._studied_on != puzzle.problem:
            self._driver.learn(_known(puzzle), _PROBE_SECONDS)
            self._studied_on = puzzle.problem
        self._driver.prepare(task, puzzle)
        reply = self._driver.answer(task, puzzle, collector)
        return collector.boards, reply.count


class _Collector:
    def __init__(self) -> None:
        self.boards: list[Solution] = []

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def board(self, board: Any) -> None:
        self.boards.append(tuple(board))

    def array(self, boards: Any) -> None:
        self.boards.extend(map(tuple, boards.tolist()))


def _known(puzzle: Puzzle) -> Known:
    if puzzle.instance:
        return Known([replace(puzzle, blocked=frozenset(), placed=frozenset())], {})
    return Known.of_queens({n: _count(n) for n in PROBES})


def _count(n: int) -> int:
    return sum(map(is_solution, permutations(range(n))))
