"""From a spec to a driver. What only a user's code needs is imported when it is needed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from solvers.errors import InputError
from solvers.loading.driver import Driver, ProtocolDriver
from solvers.loading.parsing import parse_spec
from solvers.loading.spec import Spec
from solvers.protocol import Solution, Solver, Task
from solvers.puzzle import Puzzle


def get(spec: str) -> Solver:
    """The solver that `spec` names, such as `cpsat[model=textbook]`, `mine.py` or `cmd:./a.out`.

    It runs in this process with no limits, and nothing checks its answers.
    """
    driver = load(parse_spec(spec))
    return cast(Solver, driver.solver) if isinstance(driver, ProtocolDriver) else Adapter(driver)


def load(spec: Spec) -> Driver:
    """Import what `spec` names, and wrap it in the driver that suits it.

    Raises `InputError` for a mistake in the spec, `Unavailable` for a missing library,
    `Unreadable` for a file without one obvious solver, or whatever the user's code raises.
    """
    if spec.options.get("via") != "solve":
        return spec.load()
    driver = replace(spec, options={k: v for k, v in spec.options.items() if k != "via"}).load()
    if not isinstance(driver, ProtocolDriver):
        raise InputError(f"bad option in {spec.text}: via=solve is for a solver of puzzles")
    driver.prefers_arrays = False
    return driver


class Adapter:
    """Any driver behind the protocol's methods. Each call runs to its end, so it is not lazy."""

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
