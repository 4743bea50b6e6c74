"""Streams of solutions, written in each format that `solve` offers."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TextIO

from solvers.errors import InputError, one_of
from solvers.modelling.instance import Array
from solvers.notation.arrays import draw_arrays
from solvers.notation.diagram import arrange, chequered, legend
from solvers.notation.svg import sheet
from solvers.notation.terminal import Look
from solvers.protocol import Solution
from solvers.puzzle import Puzzle

FORMATS = ("board", "dots", "grid", "list", "json", "svg")

_LARGEST = {"board": 200, "svg": 500, "dots": 5000, "grid": 5000}
_FLUSH_SECONDS = 0.05


def default_format(n: int) -> str:
    return "board" if n <= _LARGEST["board"] else "list"


def check_format(puzzle: Puzzle, format: str) -> None:
    """Refuse an unknown format, or one that cannot show so large a board."""
    one_of("format", format, FORMATS)
    if puzzle.instance and format in _LARGEST.keys() - {"board"}:
        raise InputError(f"--format {format} is only for queens: use board, list or json")
    if not puzzle.instance and puzzle.n > _LARGEST.get(format, puzzle.n):
        raise InputError(
            f"n={puzzle.n} is too large for --format {format}, "
            f"which draws up to n={_LARGEST[format]}: use --format list"
        )


def write_boards(puzzle: Puzzle, boards: Iterable[Solution], format: str, out: TextIO) -> None:
    """Write each board as it arrives. Only `svg` waits for the last, to lay out its page."""
    check_format(puzzle, format)
    flush_at = 0.0
    for text in _texts(puzzle, boards, format, Look.of(out)):
        out.write(text)
        # A slow search shows each board at once, and a quick one is not held up by the pipe.
        if (now := time.monotonic()) >= flush_at:
            out.flush()
            flush_at = now + _FLUSH_SECONDS
    out.flush()


def _texts(puzzle: Puzzle, boards: Iterable[Solution], format: str, look: Look) -> Iterator[str]:
    match format:
        case "board" if puzzle.instance:
            return _in_their_shape(puzzle.instance.arrays, boards)
        case "board":
            return _chequered_boards(puzzle, boards, look)
        case "dots":
            row = _row_of(puzzle.n, empty=".", queen="Q")
            return (f"i = {i}\n{''.join(map(row, board))}\n" for i, board in enumerate(boards))
        case "grid":
            row = _row_of(puzzle.n, empty="0 ", queen="1 ")
            return (f"{''.join(map(row, board))}{'=' * 18}\n" for board in boards)
        case "list":
            return (" ".join(map(str, board)) + "\n" for board in boards)
        case "json":
            return (f"[{', '.join(map(str, board))}]\n" for board in boards)
        case _:
            return sheet(puzzle, list(boards))


def _in_their_shape(arrays: Sequence[Array], solutions: Iterable[Solution]) -> Iterator[str]:
    for number, solution in enumerate(solutions, 1):
        lines = [f"Solution {number}", *draw_arrays(arrays, solution, whole=True)]
        yield "\n" * (number > 1) + "".join(f"{line}\n" for line in lines)


def _row_of(n: int, *, empty: str, queen: str) -> Callable[[int], str]:
    return cache(lambda column: f"{empty * column}{queen}{empty * (n - column - 1)}\n")


def _chequered_boards(puzzle: Puzzle, boards: Iterable[Solution], look: Look) -> Iterator[str]:
    draw = chequered(puzzle, look)
    key = legend(set(arrange(puzzle).values()), look)
    for number, board in enumerate(boards, 1):
        heading = f"Solution {number}   {key}".rstrip() if number == 1 else f"\nSolution {number}"
        yield f"{heading}\n{draw(board)}"
