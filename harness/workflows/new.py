"""`new`: a working solver to start from."""

from pathlib import Path

from solvers.errors import InputError

STARTER = '''\
"""An N-Queens solver. Replace the search with your own."""

from collections.abc import Iterator

from solvers import Puzzle, Solution


def solve(puzzle: Puzzle) -> Iterator[Solution]:
    """Yield each solution once: a tuple with each row's column, counted from 0."""
    yield from extend(puzzle, ())


def extend(puzzle: Puzzle, queens: Solution) -> Iterator[Solution]:
    row = len(queens)
    if row == puzzle.n:
        yield queens
        return
    # puzzle.columns(row) already allows for blocked squares and pre-placed queens.
    for column in puzzle.columns(row):
        if all(abs(column - c) not in (0, row - r) for r, c in enumerate(queens)):
            yield from extend(puzzle, (*queens, column))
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
