"""A foreign solver behind the protocol's methods, for callers of `solvers.get`."""

from collections.abc import Iterator
from typing import Any

from solvers.driver import Driver
from solvers.protocol import Solution, Task
from solvers.puzzle import Puzzle


class Adapter:
    """Runs the solver to its end for each call, so unlike a built-in one it is not lazy."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        return iter(self._ask("all", puzzle)[0])

    def count(self, puzzle: Puzzle) -> int:
        boards, count = self._ask("count", puzzle)
        return len(boards) if count is None else count

    def first(self, puzzle: Puzzle) -> Solution | None:
        return next(iter(self._ask("first", puzzle)[0]), None)

    def _ask(self, task: Task, puzzle: Puzzle) -> tuple[list[Solution], int | None]:
        collector = _Collector()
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
