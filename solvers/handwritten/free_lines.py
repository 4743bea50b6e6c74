"""The bookkeeping behind `forward`: which lines still lack a queen, kept as bitmasks."""

from collections import defaultdict
from random import Random

from solvers.puzzle import Square
from solvers.remainder import Remainder


class FreeLines:
    """A square is an option while its row, its column and both its diagonals are free.

    The diagonals through a row or a column are consecutive, so one shift lines their bits up with
    its squares. Falling diagonals cross rows and columns in opposite orders, hence two masks.
    """

    def __init__(self, remainder: Remainder) -> None:
        self.last = len(remainder.start) - 1
        self.open_columns: dict[int, int] = defaultdict(int)
        self.open_rows: dict[int, int] = defaultdict(int)
        for row, columns in remainder.options.items():
            for column in columns:
                self.open_columns[row] |= 1 << column
                self.open_rows[column] |= 1 << row
        self.rows, self.columns = set(self.open_columns), set(self.open_rows)
        # All bits set: bit row + column, bit last - row + column, and bit last - column + row.
        self.row_bits = self.column_bits = self.rising = self.falling = self.mirrored = -1

    def place(self, row: int, column: int) -> None:
        self.rows.remove(row)
        self.columns.remove(column)
        self._toggle(row, column)

    def lift(self, row: int, column: int) -> None:
        self.rows.add(row)
        self.columns.add(column)
        self._toggle(row, column)

    def tightest(self, random: Random) -> list[Square]:
        """The options, shuffled, of the free row or column that has fewest."""
        last, rising, falling, mirrored = self.last, self.rising, self.falling, self.mirrored
        fewest, best, line, is_row = last + 2, 0, 0, True
        masks, free = self.open_columns, self.column_bits
        for row in self.rows:
            options = masks[row] & free & rising >> row & falling >> last - row
            if options.bit_count() < fewest:
                if not options:
                    return []
                fewest, best, line = options.bit_count(), options, row
        masks, free = self.open_rows, self.row_bits
        for column in self.columns:
            options = masks[column] & free & rising >> column & mirrored >> last - column
            if options.bit_count() < fewest:
                if not options:
                    return []
                fewest, best, line, is_row = options.bit_count(), options, column, False
        squares = []
        while best:
            position = best.bit_length() - 1
            best ^= 1 << position
            squares.append((line, position) if is_row else (position, line))
        if fewest > 1:
            random.shuffle(squares)
        return squares

    def _toggle(self, row: int, column: int) -> None:
        self.row_bits ^= 1 << row
        self.column_bits ^= 1 << column
        self.rising ^= 1 << row + column
        self.falling ^= 1 << self.last - row + column
        self.mirrored ^= 1 << self.last - column + row
