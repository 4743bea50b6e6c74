"""What a printed board means given its neighbours: an echo, a ruler, or a sign of a fixed n."""

from collections.abc import Callable, Iterator
from typing import Any

from solvers.answers.reading import Malformed
from solvers.answers.shapes import OtherShape, Shapes
from solvers.answers.tally import Tally
from solvers.protocol import Solution

Numbered = tuple[int, Solution]
"""A board, after the line on which it starts."""


class BoardSequence:
    def __init__(self, shapes: Shapes, tally: Tally) -> None:
        self.latest: Solution | None = None
        self.misfit: Malformed | None = None
        """A first board of another size, held until we know whether a second one follows."""
        self._shapes, self._tally = shapes, tally
        self.ruled = False
        """Whether a grid has had its columns numbered."""
        self._ruler: int | None = None
        self._empty: int | None = None

    def add(self, line: int, read: Callable[[Any], Solution], value: Any) -> Iterator[Numbered]:
        """Read a board, and give it unless it is the one before, drawn again in another shape."""
        shapes = self._shapes
        try:
            board = read(value)
        except OtherShape as other:
            if other.board != self.latest:
                raise
            self.latest = None
            return
        except Malformed as error:
            if not (error.size and shapes.convinced) or shapes.reading.gives:
                raise
            if self.misfit or self._tally.boards:
                shapes.settle(gives="boards")
                raise
            self.misfit = Malformed(f"line {line}: {error}", size=error.size)
            return
        if self.misfit:
            raise self.misfit
        if self._ruler:
            if read != shapes.grid:
                self._refuse_ruler()
            self._ruler, self.ruled = None, True
        if self._empty:
            self._refuse_empty()
        self._tally.boards += 1
        self.latest = board
        yield line, board

    def add_empty(self, line: int) -> None:
        """Take an empty list: "no solution" if it is alone, but a faulty board among others."""
        self._empty = self._empty or line
        if self._tally.boards:
            self._refuse_empty()

    def is_ruler(self, numbers: list[int], text: str, line: int) -> bool:
        """Whether these seem to number a grid's columns. If no grid comes, they are a board."""
        n, shape = self._shapes.n, self._shapes.reading.shape
        if numbers[0] not in (0, 1) or numbers != list(range(numbers[0], numbers[0] + n)):
            return False
        if n == 1:  # the one cell of a grid may be an indented 1 as well
            is_due = self._shapes.reading.ruled and (self._tally.boards or not self.ruled)
            self.ruled |= (found := bool(is_due) and text[0].isspace())
            return found
        if shape is None and text[0].isspace() and not (self._ruler or self._tally.boards):
            self._ruler = line
            return True
        return shape == "grid" and text[0].isspace()

    def end(self, *, plain: bool) -> None:
        if self.misfit:
            if plain:
                self._shapes.settle(gives="board")
            raise self.misfit
        if self._ruler:
            self._refuse_ruler()

    def _refuse_empty(self) -> None:
        self.misfit = Malformed(f"line {self._empty}: a board is empty")
        raise self.misfit

    def _refuse_ruler(self) -> None:
        self.misfit = Malformed(f"line {self._ruler}: every queen is on one diagonal")
        raise self.misfit
