"""One way to put a question to any solver, whether it follows the protocol or never heard of it.

A `Driver` runs the solver and pushes what it finds into a `Sink`. The sink belongs to the caller,
and so does the clock: a driver only says when the solver's own code starts and stops running.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from numbers import Integral, Real
from typing import Any, Literal, Protocol, cast

from solvers.answers.reading import (
    LARGEST_COUNT,
    Known,
    Malformed,
    Reading,
    Reply,
    Sink,
    Unreadable,
    timed,
    timed_items,
)
from solvers.errors import brief
from solvers.protocol import TASKS, Task, Unsupported
from solvers.puzzle import Puzzle

Style = Literal["protocol", "function", "program"]
"""How a solver is called: by the protocol, as a Python callable that takes n, or as a process."""
_LARGEST_STATISTIC = 10**300
_MOST_STATISTICS = 200


class Driver(Protocol):
    takes_puzzles: bool
    """False if it takes plain boards only."""
    reading: Reading
    """How its answers are read. The caller may assign what another process has learnt."""

    @property
    def style(self) -> Style: ...

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that it can answer, as far as is known."""

    @property
    def own_tasks(self) -> tuple[Task, ...]:
        """Those of `tasks` with code of their own, which each need testing."""

    @property
    def stats(self) -> Mapping[str, float]:
        """The figures of its latest answer, even if that gave up."""

    def learn(self, known: Known, seconds: float) -> None:
        """Settle `reading` by trial runs of up to `seconds` each."""

    def prepare(self, task: Task, puzzle: Puzzle) -> None:
        """Do whatever must precede `answer` and is not the solver's time."""

    def answer(self, task: Task, puzzle: Puzzle, sink: Sink) -> Reply:
        """Answer one task. For `first`, at most one board reaches the sink.

        Raises `Unsupported`, `GaveUp`, `Malformed` (the answer is wrong), `Unreadable` (it cannot
        be judged), or whatever the solver raises.
        """


class ProtocolDriver:
    """Holds a solver strictly to the protocol. `make` gives a new one, for each call."""

    style: Style = "protocol"
    takes_puzzles = True

    def __init__(self, make: Callable[[], Any], note: str = "") -> None:
        self.reading = Reading(way=note)
        self.solver = make()
        self._make = make
        self._used = False
        self.prefers_arrays = True

    @property
    def lists_two_ways(self) -> bool:
        return self.prefers_arrays and self._has("arrays") and self._has("solve")

    @property
    def own_tasks(self) -> tuple[Task, ...]:
        lists = self._has("solve") or self._has("arrays")
        return tuple(task for task in TASKS if (lists if task == "all" else self._has(task)))

    @property
    def tasks(self) -> tuple[Task, ...]:
        return TASKS if "all" in self.own_tasks else self.own_tasks

    @property
    def stats(self) -> Mapping[str, float]:
        return finite(getattr(self.solver, "stats", None))

    def learn(self, known: Known, seconds: float) -> None:
        pass

    def prepare(self, task: Task, puzzle: Puzzle) -> None:
        self._require(task)
        if self._used:
            self.solver, self._used = self._make(), False
        if self._has("warm_up"):
            self.solver.warm_up(task, puzzle)

    def answer(self, task: Task, puzzle: Puzzle, sink: Sink) -> Reply:
        self._require(task)
        self._used = True
        count = None
        if task == "count" and self._has("count"):
            count = _checked_count(timed(sink, self.solver.count, puzzle))
        elif task == "first" and self._has("first"):
            if (board := timed(sink, self.solver.first, puzzle)) is not None:
                sink.board(board)
        else:
            self._list(puzzle, sink, only_one=task == "first")
        return Reply(count=count, stats=self.stats)

    def _list(self, puzzle: Puzzle, sink: Sink, *, only_one: bool) -> None:
        method = "arrays" if self.lists_two_ways or not self._has("solve") else "solve"
        listing = _checked_listing(timed(sink, getattr(self.solver, method), puzzle), method)
        iterator: Iterator[Any] = timed(sink, iter, listing)
        try:
            for item in timed_items(sink, iterator):
                if method == "solve":
                    sink.board(item)
                elif len(item):
                    sink.array(item[:1] if only_one else item)
                else:
                    continue
                if only_one:
                    break
        finally:
            if close := getattr(iterator, "close", None):
                close()

    def _has(self, method: str) -> bool:
        return callable(getattr(self.solver, method, None))

    def _require(self, task: Task) -> None:
        if task not in self.tasks:
            raise Unsupported(f"it offers only --task {' and --task '.join(self.tasks)}")


def _checked_listing(listing: Any, method: str) -> Any:
    if listing is None:
        raise Unreadable(f"{method} returned None: yield each solution, or return [] for none")
    if isinstance(listing, Integral) and not isinstance(listing, bool):
        raise Unreadable(f"{method} returned a count: name the method count, and use --task count")
    if not isinstance(listing, Iterable) or isinstance(listing, str | bytes):
        raise Unreadable(f"{method} returned {brief(listing)}: yield each solution instead")
    return listing


def _checked_count(count: Any) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < 0:
        raise Malformed(f"count returned {brief(count)}, not a whole number from 0 up")
    if int(count) >= LARGEST_COUNT:
        raise Malformed(f"count returned {brief(count)}, which no search could reach")
    return int(count)


def finite(stats: Any) -> dict[str, float]:
    """Anything larger would not survive JSON, and NaN fails the comparison too."""
    items = islice(stats.items(), _MOST_STATISTICS) if isinstance(stats, Mapping) else ()
    return {
        name[:100] if isinstance(name, str) else brief(name): (
            int(value) if isinstance(value, Integral) else float(value)
        )
        for name, value in items
        if isinstance(value, Real) and -_LARGEST_STATISTIC < cast(float, value) < _LARGEST_STATISTIC
    }
