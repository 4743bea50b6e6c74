"""Turns the states on the last level into boards of one byte a row, with their symmetric images."""

from solvers.centre_lines import FLIP_COLUMNS, FLIP_ROWS, TRANSPOSE
from solvers.handwritten.simd.kernel.scalar import compiled, promise_no_aliases
from solvers.handwritten.simd.kernel.vector import Lanes, as_lanes, one_lane
from solvers.handwritten.simd.layout import CAPACITY, MAX_N, PLANES, UNTRIED, Search

# Four views of a board are decoded. The other four are these with the columns flipped.
UPRIGHT, FLIPPED, TRANSPOSED, TRANSPOSED_FLIPPED = range(0, 4 * MAX_N, MAX_N)


@compiled
def write_boards(search: Search, solutions: Lanes, planes: int, out: Lanes) -> None:
    """Appends to the boards found so far. A vector of `out` holds a whole board, or more."""
    promise_no_aliases()
    n, last_level = search.n, search.levels - 1
    at = search.found * n
    for index in range(search.size[last_level]):
        _decode(search, solutions + index, planes)
        for symmetry in range(8):
            if search.symmetries >> symmetry & 1:
                view = TRANSPOSED if symmetry & TRANSPOSE else UPRIGHT
                board = as_lanes(search.scratch, out)[
                    view + (FLIPPED if symmetry & FLIP_ROWS else 0)
                ]
                out[at] = ~board + n if symmetry & FLIP_COLUMNS else board
                at += n


@compiled
def _decode(search: Search, state: Lanes, planes: int) -> None:
    last = search.n - 1
    last_row, last_queen = search.row[search.levels - 1], one_lane(state, UNTRIED)
    views = search.scratch
    for column in range(search.n):
        row = last_row * (last_queen >> column & 1)
        for plane in range(planes):
            row |= (one_lane(state, PLANES + plane * CAPACITY) >> column & 1) << plane
        views[UPRIGHT + row] = views[FLIPPED + last - row] = column
        views[TRANSPOSED + column] = views[TRANSPOSED_FLIPPED + last - column] = row
