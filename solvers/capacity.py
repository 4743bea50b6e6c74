"""The largest puzzle that each built-in solver takes, judged without looking at any row."""

from dataclasses import dataclass

from solvers.protocol import Unsupported
from solvers.puzzle import MAX_N, Puzzle


def free_rows(puzzle: Puzzle) -> int:
    """How many queens are still to be placed."""
    return max(puzzle.n - len(puzzle.placed), 0)


@dataclass(frozen=True)
class Capacity:
    n: int = MAX_N
    free_rows: int = MAX_N

    def takes(self, puzzle: Puzzle) -> bool:
        return puzzle.n <= self.n and free_rows(puzzle) <= self.free_rows


CAPACITIES = {
    "marks": Capacity(n=128),  # n snapshots of n² squares
    "array": Capacity(n=400),  # one stack frame per row
    "bitmask": Capacity(n=400),
    "simd": Capacity(n=32),  # a row is one vector lane
    "forward": Capacity(n=20_000, free_rows=2_000),
    "minconflicts": Capacity(),
    "construct": Capacity(),
    # The engines model only the open squares, so n itself does not matter.
    "cpsat": Capacity(free_rows=256),
    "pyconstraint": Capacity(free_rows=256),
    "pysat": Capacity(free_rows=128),  # a clause per attacking pair: cubic
    "clingo": Capacity(free_rows=256),
    "choco": Capacity(free_rows=256),
}


def require_capacity(solver: str, puzzle: Puzzle) -> None:
    """Raise `Unsupported` if the puzzle is too large for the stack or memory of `solver`."""
    most = CAPACITIES[solver]
    if puzzle.n > most.n:
        raise Unsupported(f"{solver} takes boards up to n={most.n:,}")
    if not most.takes(puzzle):
        raise Unsupported(f"{solver} takes up to {most.free_rows:,} rows without a placed queen")
