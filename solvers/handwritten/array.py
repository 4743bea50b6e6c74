"""Backtracking on one array of columns, indexed by row.

Two queens attack each other if they share a column, a row + column sum (a rising diagonal) or a
row − column difference (a falling one). A square is checked for all three against each earlier row.

Cost: O(n) per square tested, and O(n) memory. Solutions come in lexicographic order.
"""

from collections.abc import Iterator

from solvers.capacity import require_capacity
from solvers.protocol import Solution
from solvers.puzzle import Puzzle


class Array:
    def __init__(self) -> None:
        self.stats = {"nodes": 0}

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        require_capacity("array", puzzle)
        stats = self.stats = {"nodes": 0}
        last = puzzle.n - 1
        queens: list[int] = []

        def extend(row: int, columns: list[int]) -> Iterator[Solution]:
            for column in columns:
                total, difference = row + column, row - column
                earlier = row
                while earlier:  # nearest first, as those attack most often
                    earlier -= 1
                    queen = queens[earlier]
                    if earlier + queen == total or earlier - queen == difference:
                        break
                else:
                    stats["nodes"] += 1
                    queens.append(column)
                    if row == last:
                        yield tuple(queens)
                    else:
                        yield from extend(row + 1, [c for c in options[row + 1] if c not in queens])
                    queens.pop()

        options = [puzzle.columns(row) for row in range(puzzle.n)]
        return extend(0, list(options[0]))
