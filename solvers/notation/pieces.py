"""What stands on each square of a drawing, whether it is drawn as text or as SVG."""

from collections.abc import Sequence
from enum import Enum

from solvers.puzzle import Puzzle, Square


class Piece(Enum):
    """Each value is the piece's name in a legend."""

    QUEEN = "queen"
    PLACED = "placed queen"
    BLOCK = "blocked"
    QUEEN_ON_BLOCK = "queen on a blocked square"


def arrange(puzzle: Puzzle, board: Sequence[int] = ()) -> dict[Square, Piece]:
    """The occupied squares. Queens that are off the board are left out."""
    queens = {(row, column) for row, column in enumerate(board) if 0 <= column < puzzle.n}
    return (
        dict.fromkeys(queens, Piece.QUEEN)
        | dict.fromkeys(puzzle.placed, Piece.PLACED)
        | dict.fromkeys(puzzle.blocked, Piece.BLOCK)
        | dict.fromkeys((queens | puzzle.placed) & puzzle.blocked, Piece.QUEEN_ON_BLOCK)
    )


def strays(puzzle: Puzzle, board: Sequence[int]) -> dict[int, int]:
    """The column of each row whose queen is off the board."""
    return {row: column for row, column in enumerate(board) if not 0 <= column < puzzle.n}
