"""What the names in a data file mean. Each format's index base is fixed here, never guessed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from solvers.errors import suggest
from solvers.notation.puzzle_syntax import Misread, Scanner, Value
from solvers.puzzle import MAX_N, Puzzle, Square

Fields = dict[str, Value]
Located = tuple[int, int, int]
"""A line number, then a row and a column as the file gives them."""

# Beside n, a file may use the names of one group only.
_JSON_NAMES = (("blocked", "placed"), ("blocks",))
_ASSIGNED_NAMES = (("blocks",), ("init",), ("numdiags", "diags"), ("m", "row", "col"))


@dataclass(frozen=True)
class Contents:
    puzzle: Puzzle
    diagonals: list[tuple[int, int]] | None = None
    """The (k, kind) pairs of a family of excluded diagonals, which `puzzle` does not yet ban."""


def read_json(scanner: Scanner) -> Contents:
    """The project's JSON and PyCSP3's, which both count from 0."""
    fields: Fields = {}
    scanner.expect("{")
    while not scanner.accept("}"):
        _read_field(scanner, fields, _JSON_NAMES, ":")
        if scanner.token != "}":
            scanner.expect(",", "}")
    if not scanner.finished:
        raise scanner.unexpected("the end of the file, which holds one puzzle")
    n = _size(fields, scanner.line)
    blocked = on_board([*_pairs(fields, "blocked"), *_pairs(fields, "blocks")], n, base=0)
    placed = on_board(_pairs(fields, "placed"), n, base=0)
    return Contents(Puzzle(n, blocked=blocked, placed=placed))


def read_assignments(scanner: Scanner) -> Contents:
    """Essence' parameters and MiniZinc data."""
    fields: Fields = {}
    while not scanner.finished:
        scanner.accept("letting")
        _read_field(scanner, fields, _ASSIGNED_NAMES, "=", "be")
        scanner.accept(";")
    n = _size(fields, scanner.line)
    if fields.keys() & {"numdiags", "diags"}:
        return Contents(Puzzle(n), _diagonals(fields, n))
    blocked = on_board([*_pairs(fields, "blocks"), *_rows_and_columns(fields)], n, base=1)
    placed = on_board(_pairs(fields, "init"), n, base=0)
    return Contents(Puzzle(n, blocked=blocked, placed=placed))


def checked_size(n: int, line: int) -> int:
    if not 1 <= n <= MAX_N:
        raise Misread(line, f"n must be from 1 to {MAX_N:,}, not {n}")
    return n


def on_board(squares: Iterable[Located], n: int, *, base: int) -> list[Square]:
    """Count the squares from 0, refusing any that is off the board."""
    shifted = []
    for line, row, column in squares:
        if not (base <= row < n + base and base <= column < n + base):
            raise Misread(
                line,
                f"square {row},{column} is off the {n}×{n} board: "
                f"in this format rows and columns run from {base} to {n - 1 + base}",
            )
        shifted.append((row - base, column - base))
    return shifted


def _read_field(
    scanner: Scanner, fields: Fields, groups: tuple[tuple[str, ...], ...], *equals: str
) -> None:
    line, name = scanner.line, scanner.name()
    known = ["n", *(name for group in groups for name in group)]
    if name not in known:
        raise Misread(line, f"unknown key {name[:30]!r}: {suggest(name[:30], known)}")
    if name in fields:
        raise Misread(line, f"{name} is given twice: a file holds one puzzle")
    used = {*fields, name} - {"n"}
    if not any(used.issubset(group) for group in groups):
        other = min(used - {name})
        raise Misread(line, f"{other} and {name} belong to different formats: keep to one")
    scanner.expect(*equals)
    fields[name] = scanner.value()


def _size(fields: Fields, last_line: int) -> int:
    if "n" not in fields:
        raise Misread(last_line, "n, the size of the board, is missing")
    return checked_size(fields["n"].number("n"), fields["n"].line)


def _pairs(fields: Fields, name: str) -> Iterator[Located]:
    for entry in fields[name].items(name) if name in fields else ():
        yield entry.line, *entry.pair(name)


def _rows_and_columns(fields: Fields) -> Iterator[Located]:
    if fields.keys() & {"m", "row", "col"}:
        rows, columns = _counted(fields, "row", by="m"), _counted(fields, "col", by="m")
        if len(rows) != len(columns):
            lengths = f"row has {len(rows)} entries and col has {len(columns)}"
            raise Misread(fields["col"].line, f"{lengths}: they must pair up")
        for row, column in zip(rows, columns, strict=True):
            yield row.line, row.number("a row"), column.number("a column")


def _diagonals(fields: Fields, n: int) -> list[tuple[int, int]]:
    diagonals = []
    for entry in _counted(fields, "diags", by="numdiags"):
        k, kind = entry.pair("diags")
        if not 0 <= k <= 2 * n - 2 or kind not in (0, 1):
            rule = f"it must be [k, 0] or [k, 1], with k from 0 to {2 * n - 2}"
            raise Misread(entry.line, f"[{k}, {kind}] is no diagonal of the {n}×{n} board: {rule}")
        diagonals.append((k, kind))
    return diagonals


def _counted(fields: Fields, name: str, *, by: str) -> list[Value]:
    """A list that must be there, and be as long as the field `by` says."""
    if name not in fields:
        last_line = max(value.line for value in fields.values())
        raise Misread(last_line, f"{name} is missing: is the file cut short?")
    items = fields[name].items(name)
    if by in fields and (stated := fields[by].number(by)) != len(items):
        raise Misread(fields[name].line, f"{by} is {stated}, but {name} has {len(items)} entries")
    return items
