"""Shrinking a puzzle that breaks a solver, until no single step keeps it failing."""

from collections.abc import Awaitable, Callable, Iterator
from itertools import product

from solvers.puzzle import Puzzle, Square

_LARGEST_EXHAUSTED = 5


async def shrink(puzzle: Puzzle, still_fails: Callable[[Puzzle], Awaitable[bool]]) -> Puzzle:
    """Each step lowers n or the number of squares. No puzzle is tried twice."""
    tried = set()
    while True:
        for smaller in steps(puzzle):
            if smaller not in tried:
                tried.add(smaller)
                if await still_fails(smaller):
                    puzzle = smaller
                    break
        else:
            return puzzle


def steps(puzzle: Puzzle) -> Iterator[Puzzle]:
    """The puzzles that are one step smaller, boldest first."""
    yield from _tiny(puzzle)
    yield from _with_fewer_squares(puzzle)
    yield from _without_a_row_and_column(puzzle)


def _tiny(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Solutions do not survive a change of n, so small boards are tried afresh, not derived."""
    squares = len(puzzle.blocked) + len(puzzle.placed)
    for n in range(1, min(puzzle.n + (squares > 1), _LARGEST_EXHAUSTED + 1)):
        yield Puzzle(n)
        for square in product(range(n), repeat=2):
            if puzzle.blocked:
                yield Puzzle(n, blocked=[square])
            if puzzle.placed:
                yield Puzzle(n, placed=[square])


def _with_fewer_squares(puzzle: Puzzle) -> Iterator[Puzzle]:
    for blocked in _without_a_run(sorted(puzzle.blocked)):
        yield Puzzle(puzzle.n, blocked=blocked, placed=puzzle.placed)
    for placed in _without_a_run(sorted(puzzle.placed)):
        yield Puzzle(puzzle.n, blocked=puzzle.blocked, placed=placed)


def _without_a_run(squares: list[Square]) -> Iterator[list[Square]]:
    length = len(squares)
    while length:
        for start in range(0, len(squares), length):
            yield squares[:start] + squares[start + length :]
        length //= 2


def _without_a_row_and_column(puzzle: Puzzle) -> Iterator[Puzzle]:
    for row, column in product(range(puzzle.n), repeat=2) if puzzle.n > 1 else ():
        blocked, placed = (
            [(r - (r > row), c - (c > column)) for r, c in squares if r != row and c != column]
            for squares in (puzzle.blocked, puzzle.placed)
        )
        yield Puzzle(puzzle.n - 1, blocked=blocked, placed=placed)
