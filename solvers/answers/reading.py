"""How a solver's answers are read, where they go, and the two ways in which reading fails."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

Gives = Literal["boards", "board", "count"]
Shape = Literal["columns", "pairs", "grid"]

TELLING_SIZE = 4
"""Smaller boards settle nothing: at n=1, `1` could be a count, a column or a grid."""


@dataclass(frozen=True)
class Reading:
    """What is settled about a solver's answers. `None` means not yet."""

    gives: Gives | None = None
    via: Literal["return", "print"] | None = None
    shape: Shape | None = None
    base: Literal[0, 1] | None = None
    bare_total: Literal["before", "after"] | None = None
    """Where it prints a lone number beside its boards, which at n=1 looks just like a board."""
    prompt: str | None = None
    """The words before its first answer, on the same line. At n=1, `N = 1` is then a board."""
    ruled: bool | None = None
    """Whether it numbers the columns of its grids, which at n=1 looks like a board too."""

    def settle(self, **found: Any) -> "Reading":
        """This reading with what was `found`, wherever it is still open."""
        news = {name: value for name, value in found.items() if getattr(self, name) is None}
        return replace(self, **news) if news else self

    def describe(self) -> str:
        """Say what was settled, as in "returns boards as columns counted from 1"."""
        if self.gives is None:
            return ""
        verb = "returns" if self.via == "return" else "prints"
        what = {"boards": "boards", "board": "one board", "count": "a count"}[self.gives]
        grid = " as a grid" if self.gives == "board" else " as grids"
        shapes = {"columns": " as columns", "pairs": " as (row, column) pairs", "grid": grid}
        base = "" if self.base is None or self.shape == "grid" else f" counted from {self.base}"
        return f"{verb} {what}{shapes.get(self.shape or '', '')}{base}"


class Malformed(Exception):
    """The answer is wrong on its face: what should be a board is not one, or a total is off."""

    def __init__(self, message: str, *, size: int | None = None, repeated: bool = False) -> None:
        super().__init__(message)
        self.size = size
        """The size that the board has instead of n, if that is what is wrong with it."""
        self.repeated = repeated
        """Whether the answer is nothing but references to this one board."""


class Unreadable(Exception):
    """There is no answer to judge: the output makes no sense, or answers another task."""


def mismatch(reading: Reading) -> Unreadable:
    """The error for a solver that gives a count or one board, and was asked for something else."""
    verb = "returned" if reading.via == "return" else "printed"
    what, task = ("a count", "count") if reading.gives == "count" else ("one board", "first")
    return Unreadable(f"it {verb} {what}: use --task {task}")


class Sink(Protocol):
    def start(self) -> None:
        """The solver's own code is about to run."""

    def stop(self) -> None:
        """The solver's own code has handed control back."""

    def board(self, board: Any) -> None:
        """Take a copy of one board, as columns from 0. Raises `Malformed` unless n integers."""

    def array(self, boards: Any) -> None:
        """Take a copy of a k×n NumPy array of boards."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    """What a finished call has to say besides its boards."""

    count: int | None = None
    """The total that it claims, if it answered `count` with a number and not with boards."""
    silent: bool = False
    """It gave no board and no number, and did not say that there is no solution."""
    chatter: str = ""
    """If silent: the start of any prose that it printed instead."""
    stats: Mapping[str, float] = field(default_factory=dict)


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
