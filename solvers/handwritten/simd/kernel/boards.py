"""Turns the states on the last level into boards of one byte a row, with their symmetric images."""

from solvers.centre_lines import FLIP_COLUMNS, FLIP_ROWS, TRANSPOSE
from solvers.handwritten.simd.kernel.scalar import compiled
from solvers.handwritten.simd.kernel.vector import Lanes, as_lanes, from_bit_set, one_lane
from solvers.handwritten.simd.layout import CAPACITY, MAX_N, PLANES, UNTRIED, Search

# Where four views of a board are kept. The other four are these with the columns flipped.
UPRIGHT = 0
FLIPPED = FLIP_ROWS * MAX_N
TRANSPOSED = TRANSPOSE * MAX_N


@compiled
def write_boards(search: Search, solutions: Lanes, planes: int, out: Lanes) -> None:
    """Appends to the boards found so far. One vector of `out` is at least a board long."""
    n, last_level = search.n, search.levels - 1
    view_bytes = search.views
    views = as_lanes(view_bytes, out)
    at = search.found * n
    for index in range(search.size[last_level]):
        # The planes spell out each column's row, which is the transposed board.
        state = solutions + index
        rows = from_bit_set(one_lane(state, UNTRIED), out) & search.row[last_level]
        for plane in range(planes):
            rows |= from_bit_set(one_lane(state, PLANES + plane * CAPACITY), out) & 1 << plane
        views[TRANSPOSED] = rows
        for column in range(n):
            row = one_lane(views, TRANSPOSED + column)
            view_bytes[UPRIGHT + row] = view_bytes[FLIPPED + n - 1 - row] = column
            view_bytes[TRANSPOSED + FLIPPED + n - 1 - column] = row

        for symmetry in range(8):
            if search.symmetries >> symmetry & 1:
                board = views[(symmetry & ~FLIP_COLUMNS) * MAX_N]
                out[at] = ~board + n if symmetry & FLIP_COLUMNS else board  # n - 1 - column
                at += n
