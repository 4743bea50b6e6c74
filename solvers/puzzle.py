"""The puzzle: an n×n board, perhaps with blocked squares and pre-placed queens."""

import operator
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

Square = tuple[int, int]
"""A (row, column) pair, counted from 0 at the top left."""

MAX_N = 10_000_000


@dataclass(frozen=True, init=False, repr=False)
class Puzzle:
    """A board to fill with n queens that avoid `blocked` and include `placed`.

    Placed queens may attack each other or stand on a block: such a puzzle has no solution.
    `dataclasses.replace` makes a copy with changes.
    """

    n: int
    blocked: frozenset[Square]
    placed: frozenset[Square]

    def __init__(
        self, n: int, *, blocked: Iterable[Iterable[int]] = (), placed: Iterable[Iterable[int]] = ()
    ) -> None:
        n = _integer(n, "n")
        if not 1 <= n <= MAX_N:
            raise ValueError(f"n must be from 1 to {MAX_N:,}, not {n}")
        object.__setattr__(self, "n", n)
        object.__setattr__(self, "blocked", frozenset(_square(s, n, "blocked") for s in blocked))
        object.__setattr__(self, "placed", frozenset(_square(s, n, "placed") for s in placed))

    @property
    def plain(self) -> bool:
        """Whether nothing is blocked and nothing is placed."""
        return not self.blocked and not self.placed

    @property
    def free_rows(self) -> int:
        """How many queens are still to be placed."""
        return max(self.n - len(self.placed), 0)

    def columns(self, row: int) -> tuple[int, ...]:
        """The columns of `row` left open by the blocks and every placed queen, ascending.

        A row with a placed queen has that column alone, or none if it is blocked or attacked.
        """
        try:
            return self._open[row]
        except KeyError:
            columns = self._open[row] = self._find_open(row)
            return columns

    def _find_open(self, row: int) -> tuple[int, ...]:
        if not 0 <= row < self.n:
            raise ValueError(f"row {row} is off the {self.n}×{self.n} board")
        if self.plain:
            return self._free_columns
        rows, columns, sums, differences = self._queens_on_lines
        # A placed queen is counted on its own four lines, and does not attack itself.
        own = 1 if row in rows else 0
        candidates = (self._placed_column[row],) if own else self._free_columns
        return tuple(
            column
            for column in candidates
            if rows[row]
            == columns[column]
            == own
            == sums[row + column]
            == differences[row - column]
            and (row, column) not in self.blocked
        )

    @cached_property
    def _open(self) -> dict[int, tuple[int, ...]]:
        return {}

    @cached_property
    def _placed_column(self) -> dict[int, int]:
        return dict(self.placed)

    @cached_property
    def _free_columns(self) -> tuple[int, ...]:
        taken = {column for _, column in self.placed}
        return tuple(column for column in range(self.n) if column not in taken)

    @cached_property
    def _queens_on_lines(self) -> tuple[Counter[int], ...]:
        lines = ((row, column, row + column, row - column) for row, column in self.placed)
        return tuple(map(Counter, zip(*lines, strict=True))) or (Counter(),) * 4

    def __reduce__(self) -> tuple[Any, ...]:
        # Leaves the caches behind, so that no timed call inherits another's work.
        return partial(Puzzle, **{each.name: getattr(self, each.name) for each in fields(self)}), ()

    def __repr__(self) -> str:
        squares = {"blocked": self.blocked, "placed": self.placed}
        extras = "".join(f", {name}={sorted(some)}" for name, some in squares.items() if some)
        return f"Puzzle({self.n}{extras})"


def serialise(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle as JSON holds it, which is also the keyword arguments that make it again."""
    blocked, placed = tuple(sorted(puzzle.blocked)), tuple(sorted(puzzle.placed))
    return {"n": puzzle.n, "blocked": blocked, "placed": placed}


def _integer(value: Any, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    return operator.index(value)


def _square(pair: Iterable[int], n: int, role: str) -> Square:
    try:
        row, column = pair
    except (TypeError, ValueError):
        raise ValueError(f"a {role} square is a (row, column) pair, not {pair!r}") from None
    if type(row) is not int or type(column) is not int:
        row, column = _integer(row, "a row"), _integer(column, "a column")
    if not (0 <= row < n and 0 <= column < n):
        raise ValueError(
            f"{role} square {row},{column} is off the {n}×{n} board: "
            f"rows and columns run from 0 to {n - 1}"
        )
    return row, column
