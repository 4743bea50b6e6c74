"""Reading what a function that takes n has returned."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from numbers import Integral
from typing import Any

from solvers.answers.printout import Printout
from solvers.answers.reading import (
    TELLING_SIZE,
    Malformed,
    Reading,
    Reply,
    Sink,
    Unreadable,
    mismatch,
    timed,
    timed_items,
)
from solvers.answers.shapes import Shapes
from solvers.answers.values import is_minus_one, one_or_many, read_board
from solvers.protocol import Solution, Task


def as_count(value: Any) -> int | None:
    is_count = isinstance(value, Integral) and not isinstance(value, bool)
    return int(value) if is_count else None


def is_false(value: Any) -> bool:
    return _is_truth(value) and not value


class Returned:
    """Reads one call's value into a sink. `reading` is kept even if that fails."""

    def __init__(self, n: int, task: Task, reading: Reading, sink: Sink) -> None:
        self._n, self._task, self._sink = n, task, sink
        self._shapes = Shapes(n, reading)
        self._previous: object = None
        self._copy: list[int] = []

    @property
    def reading(self) -> Reading:
        return self._shapes.reading

    def read(self, value: Any) -> Reply:
        if value is None or _is_truth(value):
            return Reply(silent=not is_false(value))
        if (count := as_count(value)) is not None:
            return self._count(count)
        if is_minus_one(value):
            return Reply()
        if isinstance(value, str):
            return self._text(value)
        if not isinstance(value, Iterable) or _is_bundle(value):
            raise Unreadable(f"it returned {reprlib.repr(value)}: return only boards, or a count")
        iterator = timed(self._sink, iter, value)
        try:
            # A lazy iterable searches as it is read; a finished list costs the solver nothing more.
            lazy = not isinstance(value, list | tuple | set)
            self._boards(value, timed_items(self._sink, iterator) if lazy else iterator, lazy=lazy)
        finally:
            if close := getattr(iterator, "close", None):
                close()
        return Reply()

    def _count(self, count: int) -> Reply:
        gives = self.reading.gives
        if gives in ("boards", "board"):
            if count in (0, -1):
                return Reply()
            raise Unreadable(f"it returned the number {count}, but otherwise it returns {gives}")
        if count < 0:
            raise Malformed(f"it returned {count}, which is no count")
        if count and self._n >= TELLING_SIZE:
            self._shapes.settle(gives="count", via="return")
        if self._task == "count":
            return Reply(count=count)
        if count:
            raise mismatch(Reading(gives="count", via="return"))
        return Reply()

    def _text(self, text: str) -> Reply:
        printout = Printout(self._n, self._task, self.reading)
        try:
            for _, board in chain(printout.feed(text), printout.finish()):
                self._sink.board(board)
                if self._task == "first":
                    return Reply()
        finally:
            if printout.reading.via:
                self._shapes.settle(via="return")
                self._shapes.settle(**vars(printout.reading))
        return printout.reply

    def _boards(self, value: Any, items: Iterator[Any], *, lazy: bool) -> None:
        shapes = self._shapes
        if not (head := list(islice(items, 1))):
            return
        items = chain(head, items)
        if self.reading.gives == "count":
            raise Unreadable(f"it returned {reprlib.repr(value)}, but otherwise it returns a count")
        if isinstance(value, Mapping) and isinstance(value[head[0]], Iterable):
            raise Unreadable(f"it returned {reprlib.repr(value)}: return only boards, or a count")
        if (gives := shapes.reading.gives) is None:
            gives, items = one_or_many(items, shapes, lazy=lazy)
        if gives == "board":
            items = iter([value if isinstance(value, Mapping | Set) else items])
        try:
            for index, item in enumerate(items, 1):
                try:
                    board = read_board(item, shapes)
                except Malformed as error:
                    where = f"board {index}: " if gives == "boards" else ""
                    repeated = gives == "boards" and _is_one_object_repeated(value)
                    raise Malformed(f"{where}{error}", size=error.size, repeated=repeated) from None
                may_be_reused = lazy and not isinstance(item, tuple | str)
                self._sink.board(self._mirror(item, board) if may_be_reused else board)
                if self._task == "first":
                    break
        finally:
            if shapes.convinced:
                shapes.settle(gives=gives, via="return")

    def _mirror(self, item: object, board: Solution) -> list[int]:
        """`board` in a list that is reused whenever `item` is, so that the sink can warn of it."""
        if item is self._previous:
            self._copy[:] = board
        else:
            self._previous, self._copy = item, list(board)
        return self._copy


def _is_one_object_repeated(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 1 and all(item is value[0] for item in value)


def _is_truth(value: Any) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # NumPy's too


def _is_bundle(value: Any) -> bool:
    """Whether it is something like `(boards, seconds)`, of which we cannot know the answer."""
    if not isinstance(value, tuple) or not 2 <= len(value) <= 4:
        return False
    return len({isinstance(part, Iterable) for part in value}) > 1
