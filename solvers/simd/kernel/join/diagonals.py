"""Any placement of queens in the top half is one word: the diagonals that it sends downward.

The word has a field of 2h bits for each direction. A diagonal is numbered by where it crosses the
middle of the board, from the left, and those numbered 0 to 2h − 2 go on into the bottom half.

The others leave by the side first, so they matter only within their own quadrant. Their numbers
wrap round, onto bits that this quadrant has no other use for. `true_bits` leaves them out.

A bottom half is a top half upside down. Rows are counted from the centre, so an odd board's middle
row is row −1.
"""

from solvers.simd.kernel.scalar import compiled
from solvers.simd.kernel.vector import Vector


@compiled
def queen(n: int, row: int, column: int) -> int:
    """The word of one queen. Her column is the board's, counted from its left edge."""
    field = n // 2 * 2
    rightward, leftward = column + row, column - row - 1 - n % 2
    if rightward >= field:
        rightward -= field
    if leftward < 0:
        leftward += field
    return 1 << rightward | 1 << field + leftward


@compiled
def true_bits(h: int) -> tuple[int, int]:
    """The bits that no wrapped diagonal lands on, in a left quadrant and in a right one."""
    return (1 << 3 * h - 1) - 1, (1 << 4 * h - 1) - (1 << h)


@compiled
def crossing(h: int, halves: Vector, upside_down: bool) -> Vector:
    """Only the diagonals that reach the other half, in the lowest `crossing_bits` of each word.

    Turning a half upside down exchanges the two directions.
    """
    each = crossing_bits(h) // 2
    rightward, leftward = halves & (1 << each) - 1, halves >> 2 * h
    return leftward | rightward << each if upside_down else rightward | leftward << each


@compiled
def crossing_bits(h: int) -> int:
    return 2 * (2 * h - 1)
