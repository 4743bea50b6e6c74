"""The bookkeeping behind `minconflicts`: a queen per row and column, counted on each diagonal."""

from array import array
from collections.abc import Sequence
from math import floor
from random import Random

from solvers.puzzle import Puzzle

TRIES = 50
"""Random columns to try for a row before settling for a conflict."""


class SwapBoard:
    """Placed queens must stand in different rows and columns. They never move."""

    def __init__(self, puzzle: Puzzle) -> None:
        n, placed = puzzle.n, dict(puzzle.placed)
        self.blocked = puzzle.blocked
        self.queens = array("i", range(n))
        # Bytes, so that a million rows stay in the cache. No diagonal holds more than a few queens.
        self.rising = bytearray(2 * n)  # by row + column
        self.falling = bytearray(2 * n)  # by row − column; negatives count from the end
        self.free_rows: Sequence[int] = range(n)
        if placed:
            self.free_rows = [row for row in range(n) if row not in placed]
            free_columns = sorted(set(range(n)).difference(placed.values()))
            for row, column in zip(self.free_rows, free_columns, strict=True):
                self.queens[row] = column
            for row, column in placed.items():
                self._put(row, column)

    def scatter(self, random: Random) -> list[int]:
        """Give each free row a random unused column, safe if possible. Return the unsafe rows."""
        queens, rising, falling, blocked = self.queens, self.rising, self.falling, self.blocked
        rows, fraction, tries = self.free_rows, random.random, range(TRIES)
        unused = array("i", map(queens.__getitem__, rows))
        unsafe = []
        for row in rows:
            left = float(len(unused))
            for _ in tries:
                index = floor(fraction() * left)
                column = unused[index]
                if not (rising[row + column] or falling[row - column] or (row, column) in blocked):
                    break
            else:
                unsafe.append(row)
            unused[index] = unused[-1]
            unused.pop()
            queens[row] = column
            rising[row + column] += 1
            falling[row - column] += 1
        return unsafe

    def in_conflict(self, row: int) -> bool:
        column = self.queens[row]
        sharing = self.rising[row + column] + self.falling[row - column]
        return sharing > 2 or (row, column) in self.blocked

    def swap(self, row: int, other: int) -> int:
        """Exchange two queens' columns, and return how many conflicts that adds."""
        if row == other:
            return 0
        column, other_column = self.queens[row], self.queens[other]
        removed = self._lift(row, column) + self._lift(other, other_column)
        return self._put(row, other_column) + self._put(other, column) - removed

    def _put(self, row: int, column: int) -> int:
        conflicts = self._conflicts(row, column)
        self.queens[row] = column
        self.rising[row + column] += 1
        self.falling[row - column] += 1
        return conflicts

    def _lift(self, row: int, column: int) -> int:
        self.rising[row + column] -= 1
        self.falling[row - column] -= 1
        return self._conflicts(row, column)

    def _conflicts(self, row: int, column: int) -> int:
        on_block = (row, column) in self.blocked
        return self.rising[row + column] + self.falling[row - column] + on_block
