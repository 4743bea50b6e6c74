"""Local search: start from a nearly right board, and swap queens until none is attacked.

The queens always form a permutation, so only diagonals and blocks can be at fault. A greedy random
start leaves a few dozen conflicts however large the board is (Sosič and Gu). Each repair swaps the
columns of a queen in conflict and a random one, and is undone if it makes things worse.

Cost: O(n) time and memory in practice. It is incomplete: after `steps` swaps it gives up.
"""

from random import Random

from solvers.handwritten.swap_board import SwapBoard
from solvers.option_checks import whole_number
from solvers.protocol import GaveUp, Solution
from solvers.puzzle import Puzzle

MOST_STEPS = 500_000


class MinConflicts:
    def __init__(self, *, seed: int = 0, steps: int | None = None) -> None:
        self.seed = whole_number("seed", seed, 0)
        self.steps = None if steps is None else whole_number("steps", steps, 0)
        self.stats = {"steps": 0}

    def first(self, puzzle: Puzzle) -> Solution | None:
        self.stats = {"steps": 0}
        if not all(puzzle.columns(row) for row, _ in puzzle.placed):
            return None  # a placed queen is blocked or attacked, which no search can mend
        random = Random(self.seed)
        board = SwapBoard(puzzle)
        rows = board.free_rows
        # Every conflict involves a queen in one of these rows.
        suspects = board.scatter(random)
        budget = min(50 * len(rows) ** 3, MOST_STEPS) if self.steps is None else self.steps
        # Keeping the odd bad swap leads out of local minima, which trouble only small boards.
        noise = 2 / (len(rows) + 8)
        while suspects:
            index = random.randrange(len(suspects))
            row = suspects[index]
            if not board.in_conflict(row):
                suspects[index] = suspects[-1]
                suspects.pop()
                continue
            if self.stats["steps"] == budget:
                raise GaveUp(f"no solution found in {budget:,} swaps; there may still be one")
            self.stats["steps"] += 1
            other = random.choice(rows)
            added = board.swap(row, other)
            if added > 0 and random.random() >= noise**added:
                board.swap(row, other)
            elif board.in_conflict(other) and other not in suspects:
                suspects.append(other)
        return tuple(board.queens)
