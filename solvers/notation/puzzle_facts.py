"""ASP facts: `num(1..4).` or `board(4).`, then `block(1,2).`, all counted from 1."""

from solvers.errors import suggest
from solvers.notation.puzzle_data import Contents, Located, checked_size, on_board
from solvers.notation.puzzle_syntax import Misread, Scanner
from solvers.puzzle import Puzzle

_PREDICATES = ("num", "board", "block")


def read_facts(scanner: Scanner) -> Contents:
    numbers: list[tuple[int, range]] = []
    sizes: list[tuple[int, int]] = []
    blocks: list[Located] = []
    while not scanner.finished:
        line, name = scanner.line, scanner.name()
        if name not in _PREDICATES:
            raise Misread(line, f"unknown fact {name[:30]!r}: {suggest(name[:30], _PREDICATES)}")
        scanner.expect("(")
        if name == "num":
            numbers.append((line, scanner.span()))
        elif name == "board":
            sizes.append((line, scanner.number()))
        else:
            row = scanner.number()
            scanner.expect(",")
            blocks.append((line, row, scanner.number()))
        scanner.expect(")")
        scanner.expect(".")

    if numbers:
        sizes.append(_highest(numbers))
    if not sizes:
        raise Misread(scanner.line, "the size is missing: add a fact such as num(1..8).")
    line, n = sizes[0]
    for other_line, other in sizes:
        if other != n:
            raise Misread(other_line, f"the size is {other} here, but {n} on line {line}")
    return Contents(Puzzle(checked_size(n, line), blocked=on_board(blocks, n, base=1)))


def _highest(numbers: list[tuple[int, range]]) -> tuple[int, int]:
    """The line and value of the last `num`, given that they run from 1 without a gap."""
    highest = last_line = 0
    for line, span in sorted(numbers, key=lambda number: number[1].start):
        if span.start < 1:
            raise Misread(line, f"num({span.start}) is off the board: this format counts from 1")
        if span.start > highest + 1:
            raise Misread(line, f"num({highest + 1}) is missing: they must run from 1 to n")
        highest, last_line = max(highest, span.stop - 1), line
    return last_line, highest
