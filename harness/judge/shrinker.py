"""Shrinking a puzzle that breaks a solver, until no single step keeps it failing."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from harness.judge.queens.cases import tiny_puzzles, without_a_row_and_column
from solvers.puzzle import Puzzle, Square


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
    yield from tiny_puzzles(puzzle)
    yield from _with_fewer_squares(puzzle)
    yield from without_a_row_and_column(puzzle)


def _with_fewer_squares(puzzle: Puzzle) -> Iterator[Puzzle]:
    for blocked in _without_a_run(sorted(puzzle.blocked)):
        yield replace(puzzle, blocked=frozenset(blocked))
    for placed in _without_a_run(sorted(puzzle.placed)):
        yield replace(puzzle, placed=frozenset(placed))


def _without_a_run(squares: list[Square]) -> Iterator[list[Square]]:
    length = len(squares)
    while length:
        for start in range(0, len(squares), length):
            yield squares[:start] + squares[start + length :]
        length //= 2
