"""The puzzle: a problem at one size, perhaps with some values blocked and some placed."""

import operator
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property, partial
from importlib import import_module
from typing import Any, NamedTuple

from solvers.errors import Unsupported
from solvers.modelling import Modelled
from solvers.modelling.instance import Instance
from solvers.modelling.source import QUEENS, Named, Source

Square = tuple[int, int]
"""A (variable, value) pair. For queens that is (row, column), counted from 0 at the top left."""

MAX_N = 10_000_000
MOST_LISTED_VALUES = 1_000_000


class Words(NamedTuple):
    """What messages call things."""

    solution: str
    value: str
    blocked: str
    placed: str


_OF_A_BOARD = Words("board", "column", "blocked squares", "placed queens")
_OF_A_MODEL = Words("solution", "value", "blocked values", "placed values")


@dataclass(frozen=True, init=False, repr=False)
class Puzzle:
    """A problem's solutions at size n that have none of `blocked` and all of `placed`.

    By default that is an n×n board to fill with n queens. Placed queens may attack each other or
    stand on a block: such a puzzle has no solution. `dataclasses.replace` makes a changed copy.
    """

    n: int
    blocked: frozenset[Square]
    placed: frozenset[Square]
    problem: str
    instance: Instance | None
    """The problem's model at this size. A board needs none, as its rules are written out."""

    def __init__(
        self,
        n: int,
        *,
        blocked: Iterable[Iterable[int]] = (),
        placed: Iterable[Iterable[int]] = (),
        problem: Named = QUEENS,
        instance: Instance | None = None,
    ) -> None:
        n = _integer(n, "n")
        if not 1 <= n <= MAX_N:
            raise ValueError(f"n must be from 1 to {MAX_N:,}, not {n}")
        if problem != QUEENS and not (instance and instance.n == n):
            source = Source.of(problem)
            problem, instance = source.name, source.instance(n)
        vars(self).update(n=n, problem=problem, instance=None if problem == QUEENS else instance)
        for role, pairs in (("blocked", blocked), ("placed", placed)):
            vars(self)[role] = frozenset(self._pair(pair, role) for pair in pairs)

    @property
    def plain(self) -> bool:
        """Whether nothing is blocked and nothing is placed."""
        return not self.blocked and not self.placed

    @property
    def width(self) -> int:
        """How many variables it has, which is the length of a solution."""
        return len(self.instance.bounds) if self.instance else self.n

    @cached_property
    def bounds(self) -> tuple[range, ...]:
        """Each variable's values, before any is blocked or placed."""
        return self.instance.bounds if self.instance else (range(self.n),) * self.n

    @cached_property
    def values(self) -> range:
        """From the least value of any variable to the greatest."""
        bounds = self.instance.bounds if self.instance else [range(self.n)]
        return range(min(each.start for each in bounds), max(each.stop for each in bounds))

    @property
    def words(self) -> Words:
        return _OF_A_MODEL if self.instance else _OF_A_BOARD

    @property
    def free_rows(self) -> int:
        """How many variables are still to be placed."""
        return max(self.width - len(self.placed), 0)

    @cached_property
    def domains(self) -> tuple[tuple[int, ...], ...]:
        """Each variable's values that are not blocked, ascending, or else the placed one."""
        if (size := sum(map(len, self.bounds))) > MOST_LISTED_VALUES:
            raise Unsupported(
                f"domains are listed up to {MOST_LISTED_VALUES:,} values, not {size:,}"
            )
        domains = [
            tuple(value for value in values if (variable, value) not in self.blocked)
            for variable, values in enumerate(self.bounds)
        ]
        for variable, value in self.placed:
            domains[variable] = (value,) * (value in domains[variable])
        return tuple(domains)

    def model(self, of: Instance | None = None) -> Modelled:
        """A new CPMpy model and a flat list of its variables, with `blocked` and `placed` applied.

        With `of`, it is that other model of the problem.
        """
        import cpmpy as cp

        constraints, variables = (
            of or self.instance or Source(self.problem).instance(self.n)
        ).unpack()
        constraints += [variables[variable] != value for variable, value in sorted(self.blocked)]
        constraints += [variables[variable] == value for variable, value in sorted(self.placed)]
        return cp.Model(constraints), variables

    def columns(self, row: int) -> tuple[int, ...]:
        """The columns of `row` left open by the blocks and every placed queen, ascending.

        A row with a placed queen has that column alone, or none if it is blocked or attacked. For
        any other problem, this is the variable's domain.
        """
        try:
            return self._open[row]
        except KeyError:
            columns = self._open[row] = self._find_open(row)
            return columns

    def _find_open(self, row: int) -> tuple[int, ...]:
        if self.instance:
            return self.domains[row]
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

    def _pair(self, pair: Iterable[int], role: str) -> Square:
        if not self.instance:
            return _square(pair, self.n, role)
        try:
            variable, value = pair
        except (TypeError, ValueError):
            raise ValueError(f"a {role} pair is (variable, value), not {pair!r}") from None
        variable, value = _integer(variable, "a variable"), operator.index(value)
        subject, bounds = f"{role} pair {variable},{value}", self.instance.bounds
        if not 0 <= variable < len(bounds):
            raise ValueError(f"{subject}: at n={self.n}, variables run from 0 to {len(bounds) - 1}")
        if value not in (own := bounds[variable]):
            raise ValueError(
                f"{subject}: at n={self.n}, that variable runs from {own[0]} to {own[-1]}"
            )
        return variable, value

    def __reduce__(self) -> tuple[Any, ...]:
        # Leaves the caches behind, so that no timed call inherits another's work.
        return partial(Puzzle, **{each.name: getattr(self, each.name) for each in fields(self)}), ()

    def _repr_svg_(self) -> str | None:
        """A notebook shows a board."""
        return None if self.instance else import_module("solvers.notation.svg").draw_svg(self)

    def __repr__(self) -> str:
        squares = {"blocked": self.blocked, "placed": self.placed}
        extras = "".join(f", {name}={sorted(some)}" for name, some in squares.items() if some)
        problem = f", problem={self.problem!r}" * bool(self.instance)
        return f"Puzzle({self.n}{problem}{extras})"


def serialise(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle as JSON holds it, which is also the keyword arguments that make it again."""
    blocked, placed = tuple(sorted(puzzle.blocked)), tuple(sorted(puzzle.placed))
    problem = {"problem": puzzle.problem} if puzzle.instance else {}
    return {"n": puzzle.n, "blocked": blocked, "placed": placed, **problem}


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
