"""One way to put a question to any solver, whether it follows the protocol or never heard of it.

A `Driver` runs the solver and pushes what it finds into a `Sink`. The sink belongs to the caller,
and so does the clock: a driver only says when the solver's own code starts and stops running.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from solvers.notation.reading import Reading
from solvers.protocol import Task
from solvers.puzzle import Puzzle

Style = Literal["protocol", "function", "program"]
"""How a solver is called: by the protocol, as a Python callable that takes n, or as a process."""


class Sink(Protocol):
    def start(self) -> None:
        """The solver's own code is about to run."""

    def stop(self) -> None:
        """The solver's own code has handed control back."""

    def board(self, board: Any) -> None:
        """Take a copy of one board, as columns from 0. Raises `Malformed` unless n integers."""

    def array(self, boards: Any) -> None:
        """Take a copy of a k×n NumPy array of boards."""


@dataclass(frozen=True)
class Reply:
    """What a finished call has to say besides its boards."""

    count: int | None = None
    """The total that it claims, if it answered `count` with a number and not with boards."""
    silent: bool = False
    """It gave no board and no number, and did not say that there is no solution."""
    chatter: str = ""
    """If silent: the start of any prose that it printed instead."""
    stats: Mapping[str, float] = field(default_factory=dict)


class Driver(Protocol):
    style: Style
    takes_puzzles: bool
    """False if it takes plain boards only."""
    reading: Reading
    """How its answers are read. `answer` settles what is still open; the caller may assign it."""

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that it can answer, as far as is known."""

    @property
    def own_tasks(self) -> tuple[Task, ...]:
        """Those of `tasks` with code of their own, which each need testing."""

    def prepare(self, task: Task, puzzle: Puzzle) -> None:
        """Do whatever must precede `answer` and is not the solver's time."""

    def answer(self, task: Task, puzzle: Puzzle, sink: Sink) -> Reply:
        """Answer one task. For `first`, at most one board reaches the sink.

        Raises `Unsupported`, `GaveUp`, `Malformed` (the answer is wrong), `Unreadable` (it cannot
        be judged), or whatever the solver raises.
        """


def timed(sink: Sink, call: Callable[..., Any], *arguments: Any) -> Any:
    """Call the solver's own code, on the clock."""
    sink.start()
    try:
        return call(*arguments)
    finally:
        sink.stop()


def timed_items(sink: Sink, iterator: Iterator[Any]) -> Iterator[Any]:
    """The items of a solver's iterator, with the clock running only while it finds each."""
    start, stop = sink.start, sink.stop
    while True:
        start()
        try:
            item = next(iterator)
        except StopIteration:
            return
        finally:
            stop()
        yield item
