"""Backtracking on one array of columns, indexed by row.

Two queens attack each other if they share a column, a row + column sum (a rising diagonal) or a
row − column difference (a falling one). A square is checked for all three against each earlier row.

Cost: O(n) per square tested, and O(n) memory. Solutions come in lexicographic order.
"""

from collections.abc import Iterator

from solvers.protocol import Solution
from solvers.puzzle import Puzzle
from solvers.registry import require_supported


class Array:
    def __init__(self) -> None:
        self.stats = {"nodes": 0}

    def solve(self, puzzle: Puzzle) -> Iterator[Solution]:
        require_supported("array", puzzle)
        stats = self.stats = {"nodes": 0}
        options = [set(puzzle.columns(row)) for row in range(puzzle.n)]
        last = puzzle.n - 1
        queens: list[int] = []

        def extend(row: int) -> Iterator[Solution]:
            for column in sorted(options[row].difference(queens)):  # not the same column
                # Walk down from the top row, following the column that has this square's sum
                # and the one that has its difference.
                same_sum, same_difference = column + row, column - row
                for queen in queens:
                    if queen == same_sum or queen == same_difference:  # noqa: SIM109 (faster)
                        break
                    same_sum -= 1
                    same_difference += 1
                else:
                    stats["nodes"] += 1
                    queens.append(column)
                    if row == last:
                        yield tuple(queens)
                    else:
                        yield from extend(row + 1)
                    queens.pop()

        return extend(0)
