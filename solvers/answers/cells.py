"""One line of a drawn board: which cells it has, and which of them holds the queen."""

import re

from solvers.answers.reading import Malformed

QUEENS = frozenset("Qq1♛♕👑")
MARKS = frozenset("Xx*#@Oo●")
"""Queens in one drawing, and empty or blocked squares in another."""
EMPTIES = frozenset(".0_-~·•□■▢◻◼⬜⬛░▒▓█○")
_SYMBOLS = QUEENS | MARKS | EMPTIES
_RULING = frozenset("-_~*#")

_BARS = re.compile(r"[|│┃║]|\]\s*\[|^\s*\[|\]$")
_ROW_LABEL = re.compile(r"\s*\d+[:)]?(?=[\s|│])(\D*[Qq♛♕]\D*?)(?:\s\d+)?")


def split_cells(line: str, n: int) -> str | None:
    """The cells of a line, one character each, or `None` if it is no row of a grid."""
    line = line.rstrip().replace("\ufe0f", "")
    if len(line) < 16 * n + 16 and (labelled := _ROW_LABEL.fullmatch(line)):
        line = labelled[1].rstrip()
    cells = _framed(line, n) or _plain(_BARS.sub(" ", line), n)
    if cells is None or len(cells) != n:
        cells = _chequered(line, n) or _wide(line, n) or cells
    if cells is None or not _SYMBOLS.issuperset(cells):
        return None
    return None if "0" in cells and "." in cells else cells  # 0.001 is a timing


def is_ruling(cells: str) -> bool:
    """Whether these cells could as well be a rule drawn between boards."""
    lone_mark = len(cells) > 1 and sum(map(cells.count, MARKS)) == 1
    return _RULING.issuperset(cells) and not lone_mark


def unflattened(cells: str, n: int) -> list[str] | None:
    """The rows of a grid whose n² cells are written as one row."""
    if len(cells) != n * n or sum(map(cells.count, QUEENS)) < 2:
        return None
    return [cells[start : start + n] for start in range(0, n * n, n)]


class QueenFinder:
    """Finds each row's queen. The first row decides whether a mark such as `x` is one."""

    def __init__(self) -> None:
        self._queens: frozenset[str] | None = None

    def column(self, cells: str) -> int:
        if self._queens is None:
            marks = sorted(MARKS.intersection(cells)) if QUEENS.isdisjoint(cells) else []
            self._queens = QUEENS.union(sorted(marks, key=cells.count)[:1])
        found = self._queens.intersection(cells)
        if (queens := sum(map(cells.count, found))) != 1:
            shown = cells if len(cells) <= 40 else f"{cells[:40]}…"
            raise Malformed(f"the row {shown} has {f'{queens} queens' if queens else 'no queen'}")
        return min(map(cells.index, found))


def _framed(line: str, n: int) -> str | None:
    """Cells between bars, where a space may be an empty square."""
    parts = _BARS.split(line)
    if len(parts) < 2:
        return None
    if len(parts) != n or not parts[0]:
        parts = parts[0 if parts[0].strip() else 1 : None if parts[-1] else -1]
    cells = [part.strip(" \t_") or part.strip()[:1] or "." for part in parts]
    return "".join(cells) if all(len(cell) == 1 for cell in cells) else None


def _plain(line: str, n: int) -> str | None:
    """Cells that are all apart or all together. Among letters, n of them may be spaced anyhow."""
    words = line.replace(",", " ").split()
    cells = "".join(words)
    is_even = len(words) in (1, len(cells))
    return cells if cells and (is_even or (len(cells) == n and "Q" in cells)) else None


def _wide(line: str, n: int) -> str | None:
    """Cells three characters wide inside an outer frame, as in our own chequered drawing."""
    if len(line) != 3 * n + 2 or line[0] + line[-1] not in ("||", "││"):
        return None
    inside = line[1:-1].replace("░░░", " . ").replace("(P)", " Q ").replace("(♕)", " Q ")
    padding = inside[0::3] + inside[2::3]
    return None if padding.strip() else inside[1::3].replace(" ", ".")


def _chequered(line: str, n: int) -> str | None:
    """Cells that alternate between a mark and a space, of which the last may have been trimmed."""
    if len(line) > n and line[1::2].isspace():
        line = line[::2]
    if len(line) not in (n - 1, n):
        return None
    cells = line.ljust(n)
    for pair in (". ", " .", "- ", " -"):
        fits = (cell == pair[i % 2] or cell in QUEENS for i, cell in enumerate(cells))
        if pair.strip() in cells and all(fits):
            return cells.replace(" ", pair.strip())
    return None
