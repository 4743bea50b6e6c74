"""Forward checking, fewest options first.

Every free row and every free column needs a queen. After each placement, count the squares left on
each of those lines: turn back at once if one has none, or else branch on the one with fewest.
Squares are tried in a seeded random order, because every regular order stalls on some plain boards.
An unlucky order can still stall, so `first` restarts with a new one and twice the budget.

Cost: O(k) operations on n-bit integers per queen placed, for k free rows.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import inf
from random import Random

from solvers.capacity import free_rows, require_capacity
from solvers.handwritten.free_lines import FreeLines
from solvers.option_checks import whole_number
from solvers.protocol import GaveUp, Solution
from solvers.puzzle import Puzzle, Square
from solvers.remainder import Remainder


class Forward:
    def __init__(self, *, seed: int = 0) -> None:
        self.seed = whole_number("seed", seed, 0)
        self.stats = {"nodes": 0}

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        require_capacity("forward", puzzle)
        self.stats = {"nodes": 0}
        return _search(Remainder.of(puzzle), Random(self.seed), self.stats, budget=inf)

    def first(self, puzzle: Puzzle) -> Solution | None:
        require_capacity("forward", puzzle)
        self.stats = {"nodes": 0, "restarts": 0}
        remainder, random = Remainder.of(puzzle), Random(self.seed)
        budget = 2 * free_rows(puzzle) + 100
        while True:
            with suppress(GaveUp):
                return next(_search(remainder, random, self.stats, budget), None)
            self.stats["restarts"] += 1
            budget *= 2


def _search(
    remainder: Remainder | None, random: Random, stats: dict[str, int], budget: float
) -> Iterator[Solution]:
    if remainder is None:
        return
    if not remainder.options:
        yield remainder.board([])
        return
    lines = FreeLines(remainder)
    queens: list[Square] = []
    untried = [lines.tightest(random)]  # the choices left at each depth
    while untried:
        if len(queens) == len(untried):
            lines.lift(*queens.pop())
        if not untried[-1]:
            untried.pop()
            continue
        if (budget := budget - 1) < 0:
            raise GaveUp
        stats["nodes"] += 1
        queens.append(untried[-1].pop())
        lines.place(*queens[-1])
        if len(queens) == len(remainder.options):
            yield remainder.board(queens)
        elif squares := lines.tightest(random):
            untried.append(squares)
