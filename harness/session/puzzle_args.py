"""From sizes, squares and files to named puzzles."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from harness.session.problem import Problem
from solvers.errors import InputError
from solvers.notation.decoding import as_saved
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
    problem: Problem,
    puzzles: Sources | None,
    n: Numbers | None = None,
    block: Iterable[Square] = (),
    place: Iterable[Square] = (),
    diagonals: Numbers | None = None,
    *,
    or_usual: bool = False,
) -> list[NamedPuzzle]:
    """The puzzles that the arguments name, each once, in order, or if none `or_usual` ones."""
    sources = list(_each(puzzles))
    sources += [] if n is None else parse_numbers("--n", n, least=1)
    if puzzles is None and n is None:
        usual = problem.puzzles(None) if or_usual or not problem.source.builtin else []
        is_single = usual and usual[0].instance and not usual[0].instance.sized
        sources += [each.n for each in usual if or_usual or is_single]
    block, place = list(block), list(place)
    has_files = any(isinstance(source, str | os.PathLike) for source in sources)
    if diagonals is not None and not has_files:
        raise InputError("--diagonals needs a file of excluded diagonals: add --puzzles FILE")
    sizes = [
        _size(source) for source in sources if not isinstance(source, Puzzle | str | os.PathLike)
    ]
    if (block or place) and not sizes:
        raise InputError("--block and --place need a size: add --n, as in --n 8")
    plain = {puzzle.n: puzzle for puzzle in problem.puzzles(sizes)}
    prefixes = None if diagonals is None else parse_numbers("--diagonals", diagonals, least=0)

    found: dict[str, NamedPuzzle] = {}
    for source in sources:
        if isinstance(source, str | os.PathLike):
            read = read_puzzles(
                [source], prefixes, None if problem.expert.sizes else _of_size(problem)
            )
            some = [replace(each, name=as_saved(each.name)) for each in read]
        elif isinstance(source, Puzzle):
            if source.problem != problem.name:
                raise InputError(f"a run has one problem, not {problem.name} and {source.problem}")
            some = [NamedPuzzle(name_puzzle(source), source)]
        else:
            restricted = [_restricted(plain[source], block, place)] if source in plain else []
            some = [NamedPuzzle(name_puzzle(each), each) for each in restricted]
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
    words = [f"{flag}={';'.join(values)}" for flag, values in puzzle_flags(puzzle).items()]
    return " ".join(words if words and words[0][0] == "n" else [as_saved(puzzle.problem), *words])


def puzzle_flags(puzzle: Puzzle) -> dict[str, list[str]]:
    """The flags that give this puzzle of its problem, with their values."""
    flags = {} if puzzle.instance and not puzzle.instance.sized else {"n": [str(puzzle.n)]}
    for flag, squares in (("block", puzzle.blocked), ("place", puzzle.placed)):
        if squares:
            flags[flag] = [f"{row},{column}" for row, column in sorted(squares)]
    return flags


def _each(sources: Sources | None) -> Iterator[Source]:
    if isinstance(sources, Iterable) and not isinstance(sources, str):
        yield from sources
    elif sources is not None:
        yield sources


def problem_among(puzzles: Sources | None) -> str | None:
    """That of the first `Puzzle`, if there is one."""
    return next((each.problem for each in _each(puzzles) if isinstance(each, Puzzle)), None)


def _of_size(problem: Problem) -> Callable[[int], Puzzle]:
    return lambda n: problem.puzzles([n])[0]


def _size(n: int) -> int:
    try:
        return Puzzle(n).n
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None


def _restricted(plain: Puzzle, block: Any, place: Any) -> Puzzle:
    try:
        return replace(plain, blocked=block, placed=place)
    except (TypeError, ValueError) as error:
        raise InputError(str(error)) from None
