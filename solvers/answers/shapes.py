"""From the three shapes of a board to columns counted from 0, settling the shape and the base."""

import reprlib
from collections.abc import Sequence

from solvers.answers.reading import TELLING_SIZE, Malformed, Reading, Shape, Unreadable
from solvers.protocol import Solution


class OtherShape(Unreadable):
    """A board is not in the shape that was settled."""

    def __init__(self, message: str, board: Solution = ()) -> None:
        super().__init__(message)
        self.board = board


class Shapes:
    """Reads the boards of one answer. Whether queens attack each other is for the judge."""

    def __init__(self, n: int, reading: Reading) -> None:
        self.n = n
        self.reading = reading
        self.convinced = False
        """Whether it has met a board that could be nothing else, even if of another size."""

    def settle(self, **found: object) -> None:
        self.reading = self.reading.settle(**found)

    def columns(self, numbers: Sequence[int], shape: Shape = "columns") -> Solution:
        size, base = len(numbers), self.reading.base
        if base is None:
            base = 1 if size in numbers and 0 not in numbers else 0
        board = tuple([number - 1 for number in numbers] if base else numbers)
        if self._accept(board, shape):
            self.settle(base=base)
        self._check(board, shape, numbers)
        if min(board) < 0 or max(board) >= size:
            stray = next(number for number in numbers if not base <= number < size + base)
            raise Malformed(
                f"column {reprlib.repr(stray)} of {_shown(numbers)} is off the board, "
                f"whose columns run from {base} to {size - 1 + base}"
            )
        return board

    def pairs(self, pairs: Sequence[Sequence[int]]) -> Solution:
        """Read (row, column) pairs, in any order."""
        ordered = sorted(map(tuple, pairs))
        rows = [row for row, _ in ordered]
        columns = [column for _, column in ordered]

        if rows not in (list(range(len(rows))), list(range(1, len(rows) + 1))):
            raise Malformed(f"{_shown(ordered)} does not have one queen in each row")
        return self.columns(columns, "pairs")

    def grid(self, columns: Sequence[int]) -> Solution:
        """Take a square grid, given as the column of each row's queen."""
        board = tuple(columns)
        self._accept(board, "grid")
        self._check(board, "grid", board)
        return board

    def _accept(self, board: Solution, shape: Shape) -> bool:
        """Settle the shape if this board is unambiguous, and say whether it was."""
        if self.convinced and (shape == "grid" or self.reading.base is not None):
            return False
        if len(board) < TELLING_SIZE or sorted(board) != list(range(len(board))):
            return False
        self.convinced = True
        self.settle(shape=shape)
        return True

    def _check(self, board: Solution, shape: Shape, written: Sequence[int]) -> None:
        if (size := len(board)) != self.n:
            found = f"the {size}×{size} grid" if shape == "grid" else _shown(written)
            raise Malformed(f"{found} has {size} queens, not {self.n}", size=size or None)
        if self.reading.shape not in (None, shape):
            message = f"a board has the shape {shape}, but they are read as {self.reading.shape}"
            raise OtherShape(message, board)


def _shown(items: Sequence[object]) -> str:
    shown = ", ".join(map(reprlib.repr, items[:16]))
    return f"[{shown}, …]" if len(items) > 16 else f"[{shown}]"
