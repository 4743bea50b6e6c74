"""A puzzle as the kernels take it: a bit mask of the allowed columns in each row."""

from math import prod

from solvers.centre_lines import FLIP_COLUMNS, FLIP_ROWS, TRANSPOSE
from solvers.puzzle import Puzzle


def row_masks(puzzle: Puzzle, transposed: bool = False) -> list[int]:
    """A placed queen is a row with one square. The kernels work out what it attacks."""
    rows = [(1 << puzzle.n) - 1] * puzzle.n
    order = -1 if transposed else 1
    for square in puzzle.blocked:
        row, column = square[::order]
        rows[row] &= ~(1 << column)
    for square in puzzle.placed:
        row, column = square[::order]
        rows[row] &= 1 << column
    return rows


def tightest_side_up(puzzle: Puzzle) -> tuple[list[int], int]:
    """The masks of the board turned for a top-down search, and the symmetry that turns it back."""
    rows = row_masks(puzzle)
    if not puzzle.blocked:  # queens alone make little difference, and `split` has turned its parts
        return rows, 0
    columns = row_masks(puzzle, transposed=True)
    sides = [
        (rows, 0),
        (rows[::-1], FLIP_ROWS),
        (columns, TRANSPOSE),
        (columns[::-1], TRANSPOSE | FLIP_COLUMNS),
    ]
    return min(sides, key=lambda side: prod(map(int.bit_count, side[0][: puzzle.n // 2])))
