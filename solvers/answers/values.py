"""From Python values to boards: sequences of columns, pairs, dicts, grids and NumPy arrays."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from typing import Any

from solvers.answers.cells import QueenFinder, is_ruling, split_cells, unflattened
from solvers.answers.reading import Gives, Malformed, Shape, Unreadable
from solvers.answers.shapes import Shapes
from solvers.protocol import Solution

_NUMBERS = re.compile(r"[\s|]*-?\d{1,18}+(?:[\s,;|]++-?\d{1,18}+)*+[\s,;|]*")
_SQUARES = re.compile(r"\s*(?:[a-zA-Z]\d{1,2}(?:[\s,;]++|$))++")
_NAMED_ROW = re.compile(r"\D*(\d{1,18})\D*")
_FRAME = re.compile(r"[\s+=|\-─-╿]*")


def numbers_in(text: str) -> list[int] | None:
    """The integers of a line that holds nothing else."""
    return list(map(int, re.findall(r"-?\d+", text))) if _NUMBERS.fullmatch(text) else None


def squares_in(text: str) -> list[tuple[int, int]] | None:
    """Chess squares such as `a2 b4`, as pairs from 1. The letter is the column."""
    if not _SQUARES.fullmatch(text):
        return None
    squares = re.findall(r"([a-z])(\d+)", text.lower())
    return [(int(rank), ord(file) - ord("a") + 1) for file, rank in squares]


def is_row(items: Any, shape: Shape | None) -> bool:
    """Whether a list holds the cells of one row of a grid, rather than columns or rows."""
    if not isinstance(items, list | tuple) or not items:
        return False
    if all(isinstance(item, str) for item in items):
        return all(len(item.strip()) <= 1 and not "2" <= item <= "9" for item in items)
    if shape == "columns" or (shape != "grid" and len(items) == 1):
        return False
    return all(isinstance(item, int | float) and item in (0, 1) for item in items)


def is_minus_one(value: Any) -> bool:
    """Whether it is `[-1]`, which is how some coding sites ask for "no solution"."""
    return isinstance(value, list) and len(value) == 1 and _plain(value[0]) in (-1, [-1])


def row_cells(row: Any, n: int) -> str:
    """The cells of a row, given as a string or a list."""
    row = _plain(row)
    if isinstance(row, list | tuple) and is_row(row, "grid"):
        marks = (cell.strip() or "_" if isinstance(cell, str) else str(int(cell)) for cell in row)
        cells = split_cells("".join(marks), len(row))
    else:
        cells = split_cells(row, n) if isinstance(row, str) else None
    if cells is None:
        raise Malformed(f"{reprlib.repr(row)} is not a row of a board")
    return cells


def one_or_many(
    items: Iterator[Any], shapes: Shapes, *, lazy: bool = False
) -> tuple[Gives, Iterator[Any]]:
    """Whether `items` are boards or the parts of one. If `lazy`, a second one may never come."""
    seen = [_plain(item) for item in islice(items, 1)]
    head, shape = (seen[0] if seen else ()), shapes.reading.shape
    if _flat_rows(head, shapes.n):
        is_part = False
    elif isinstance(head, str):
        is_part = "\n" not in head.strip() and (
            len(squares_in(head) or ()) == 1
            or (head.isdecimal() and len(head) < min(shapes.n, 4))
            or (shape != "columns" and split_cells(head, shapes.n) is not None)
        )
    elif not isinstance(head, list | tuple):
        is_part = not isinstance(head, Iterable)
    elif shape in (None, "pairs") and len(head) == 2 and all(map(_is_whole, head)):
        is_part = True
    elif lazy and shape is None and all(type(cell) is int for cell in head):
        is_part = is_row(head, shape) and sum(head) == 1  # if not, it is faulty as a row too
    elif (is_part := is_row(head, shape)) and shape is None and not any(head):
        # An empty first row, or the first of many boards that were all emptied?
        seen += islice(items, len(head))
        is_part = len(seen) == len(head)
    return "board" if is_part else "boards", chain(seen, items)


def read_board(value: Any, shapes: Shapes) -> Solution:
    """Read one board, in whatever shape."""
    items = _items(value, shapes.n)
    if len(items) != shapes.n:
        items = _flat_rows(items, shapes.n) or items
    elif shapes.n == 1 and shapes.reading.shape == "grid" and isinstance(items[0], int):
        items = [items]
    kinds = set(map(type, items))
    if kinds <= {int}:
        return shapes.columns(items)
    items = [_plain(item) for item in items]
    if all(map(_is_whole, items)):
        return shapes.columns([int(item) for item in items])
    if kinds == {str} and shapes.reading.shape != "grid" and _are_numerals(items):
        return shapes.columns([int(item) for item in items])
    if kinds == {str} and (squares := squares_in(" ".join(items))):
        return shapes.pairs(squares)
    if are_pairs(items) and (shapes.reading.shape != "grid" or len(items) != 2):
        return shapes.pairs([(int(row), int(column)) for row, column in items])
    if not all(isinstance(item, str | list | tuple) for item in items):
        raise Malformed(f"{reprlib.repr(value)} is not a board")
    rows = [row_cells(item, shapes.n) for item in items]
    if wrong := next((row for row in rows if len(row) != len(rows)), None):
        raise Malformed(f"a grid of {len(rows)} rows has a row of {len(wrong)} cells")
    return shapes.grid(list(map(QueenFinder().column, rows)))


def _flat_rows(value: Any, n: int) -> list[str] | None:
    """The rows of a grid that is given as one string or list of n² cells."""
    if not isinstance(value, str | list | tuple) or len(value) != n * n:
        return None
    cells = value if isinstance(value, str) else is_row(value, "grid") and row_cells(value, n)
    return unflattened(cells, n) if cells else None


def _items(value: Any, n: int) -> list[Any]:
    """The columns, pairs or rows of one board."""
    value = _plain(value)
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, str):
        return _flat_rows(value, n) or _items_of_text(value, n)
    if isinstance(value, Mapping):
        pairs = [(_row_number(key), _plain(column)) for key, column in value.items()]
        if any(isinstance(part, Iterable) for pair in pairs for part in pair):
            raise Unreadable(f"cannot read {reprlib.repr(value)} as a board or a total")
        return list(pairs)
    if isinstance(value, Set) and not are_pairs(value):
        raise Malformed(f"{reprlib.repr(value)} is a set, so its rows have no order")
    if not isinstance(value, Iterable):
        raise Malformed(f"{reprlib.repr(value)} is not a board")
    return list(islice(value, max(2 * n, 1024)))  # enough to see its size, even if it is endless


def _items_of_text(text: str, n: int) -> list[Any]:
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        if text.strip().isdecimal():
            return list(map(int, text.strip()))
        return numbers_in(text) or squares_in(text) or lines
    return [line for line in lines if not _is_frame(line, n)]


def _is_frame(line: str, n: int) -> bool:
    cells = split_cells(line, n)
    return bool(_FRAME.fullmatch(line)) and (not cells or (is_ruling(cells) and len(cells) != n))


def _row_number(key: Any) -> Any:
    named = _NAMED_ROW.fullmatch(key) if isinstance(key, str) else None
    return int(named[1]) if named else _plain(key)


def are_pairs(items: Iterable[Any]) -> bool:
    return all(
        isinstance(item, list | tuple) and len(item) == 2 and all(map(_is_whole, item))
        for item in items
    )


def _are_numerals(items: list[str]) -> bool:
    """Whether strings are columns, as `str.split` leaves them, rather than rows of 0 and 1."""
    are_digits = all(re.fullmatch(r"\d{1,9}", item) for item in items)
    return are_digits and (len(items) == 1 or not set("".join(items)) <= {"0", "1"})


def _is_whole(value: Any) -> bool:
    if isinstance(value, float):
        return value.is_integer()
    return hasattr(value, "__index__") and not isinstance(value, bool | Iterable)


def _plain(value: Any) -> Any:
    """NumPy's arrays and scalars as Python's, without importing it."""
    if isinstance(value, list | tuple) and value and hasattr(value[0], "tolist"):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
