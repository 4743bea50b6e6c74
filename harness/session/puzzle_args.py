"""From sizes, squares and files to named puzzles."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import SupportsIndex

from harness.results.storage import as_saved
from solvers.errors import InputError
from solvers.notation.puzzle_files import NamedPuzzle, read_puzzles
from solvers.puzzle import MAX_N, Puzzle, Square

Numbers = int | str | Iterable[int]
"""A number, several, or text such as `4,6,8..10`."""

Source = int | Puzzle | str | os.PathLike[str]
"""A size, a puzzle, or the path of a puzzle file or folder."""

Sources = Source | Iterable[Source]

_MOST_NUMBERS = 10_000
_RANGE = re.compile(r"(-?\d{1,18})(?:(?:\.{2,3}|-)(-?\d{1,18}))?", re.ASCII)


def gather_puzzles(
    puzzles: Sources | None,
    n: Numbers | None = None,
    block: Iterable[Square] = (),
    place: Iterable[Square] = (),
    diagonals: Numbers | None = None,
) -> list[NamedPuzzle]:
    """The puzzles that the arguments name, each once, in order."""
    sources = list(_each(puzzles))
    sources += [] if n is None else parse_numbers("--n", n, least=1)
    block, place = list(block), list(place)
    has_files = any(isinstance(source, str | os.PathLike) for source in sources)
    if diagonals is not None and not has_files:
        raise InputError("--diagonals needs a file of excluded diagonals: add --puzzles FILE")
    if (block or place) and not any(isinstance(source, SupportsIndex) for source in sources):
        raise InputError("--block and --place need a size: add --n, as in --n 8")
    prefixes = None if diagonals is None else parse_numbers("--diagonals", diagonals, least=0)

    found: dict[str, NamedPuzzle] = {}
    for source in sources:
        if isinstance(source, str | os.PathLike):
            some = [replace(p, name=as_saved(p.name)) for p in read_puzzles([source], prefixes)]
        else:
            puzzle = source if isinstance(source, Puzzle) else _sized(source, block, place)
            some = [NamedPuzzle(name_puzzle(puzzle), puzzle, None)]
        found |= {named.name: named for named in some}
    if not found:
        raise InputError("no puzzle is given: add --n 8 or --puzzles FILE")
    return list(found.values())


def names_files(puzzles: list[NamedPuzzle]) -> bool:
    return any(named.name != name_puzzle(named.puzzle) for named in puzzles)


def parse_numbers(flag: str, numbers: Numbers, least: int) -> list[int]:
    """Ascending and distinct. Ranges include both ends."""
    if not isinstance(numbers, str):
        numbers = ",".join(map(str, numbers if isinstance(numbers, Iterable) else [numbers]))
    found: set[int] = set()
    for piece in numbers.replace(" ", "").split(","):
        if not (ends := _RANGE.fullmatch(piece)):
            raise InputError(
                f"{flag} {numbers} is not a number or a range: write 8, 4..12 or 4,6,8..10"
            )
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if min(first, last) < least or max(first, last) > MAX_N:
            raise InputError(f"{flag} {piece} is out of range: use {least} to {MAX_N:,}")
        if first > last:
            raise InputError(f"{flag} {piece} runs backwards: write {last}..{first}")
        if len(found) + last - first >= _MOST_NUMBERS:
            raise InputError(f"{flag} {piece} is too many values: the most is {_MOST_NUMBERS:,}")
        found.update(range(first, last + 1))
    return sorted(found)


def name_puzzle(puzzle: Puzzle) -> str:
    """As in `n=8 block=0,1 place=3,3`."""
    return " ".join(f"{flag}={';'.join(values)}" for flag, values in puzzle_flags(puzzle).items())


def puzzle_flags(puzzle: Puzzle) -> dict[str, list[str]]:
    """The flags that give this puzzle, with their values."""
    flags = {"n": [str(puzzle.n)]}
    for flag, squares in (("block", puzzle.blocked), ("place", puzzle.placed)):
        if squares:
            flags[flag] = [f"{row},{column}" for row, column in sorted(squares)]
    return flags


def _each(sources: Sources | None) -> Iterator[Source]:
    if isinstance(sources, Iterable) and not isinstance(sources, str):
        yield from sources
    elif sources is not None:
        yield sources


def _sized(n: int, block: list[Square], place: list[Square]) -> Puzzle:
    try:
        return Puzzle(n, blocked=block, placed=place)
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None
