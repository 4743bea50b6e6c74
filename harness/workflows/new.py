"""`new`: a working solver to start from."""

from pathlib import Path

from solvers.errors import InputError

STARTER = '''\
"""An N-Queens solver. Replace the search with your own."""

from collections.abc import Iterator

from solvers import Puzzle, Solution

watch = None  # `trace` replaces it with a function, to show the search


def solve(puzzle: Puzzle) -> Iterator[Solution]:
    """Yield each solution once: a tuple of each row's column, from 0."""
    yield from extend(puzzle, ())


def extend(puzzle: Puzzle, queens: Solution) -> Iterator[Solution]:
    row = len(queens)
    if row == puzzle.n:
        yield queens
        return
    # These columns already allow for blocked squares and placed queens.
    for column in puzzle.columns(row):
        if any(abs(column - c) in (0, row - r) for r, c in enumerate(queens)):
            continue
        if watch:
            watch("place", row, column)
        yield from extend(puzzle, (*queens, column))
        if watch:
            watch("undo", row, column)
'''


def write_starter(path: Path) -> None:
    if path.suffix != ".py":
        raise InputError(f"{path} is not the name of a Python file: write, say, mine.py")
    if path.stem in ("solvers", "harness"):
        raise InputError(f"{path} would hide the package {path.stem}: choose another name")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(STARTER)
    except OSError as error:
        if path.exists():
            raise InputError(f"{path} already exists: choose another name") from None
        raise InputError(f"cannot write {path}: {error.strerror}") from None
