"""Writing to a terminal. Everything passes through here, so it is escaped in one place."""

import os
from collections.abc import Collection, Sequence
from typing import TextIO

from rich.cells import cell_len

from harness.report.escaping import terminal_text
from harness.results.explanation import Explanation, wrap
from harness.results.status import Exit, Status
from solvers.notation.terminal import Look, encodable

BOLD, DIM, RED, GREEN, YELLOW = "1", "2", "31", "32", "33"
VERDICT_STYLES = {Exit.PASSED: GREEN, Exit.FAILED: RED, Exit.INCONCLUSIVE: YELLOW}
GAP = 2

Cell = tuple[str, str]
"""Text and its style."""

_DEFAULT_WIDTH = 100
_NARROWEST = 40
_TO_ASCII = str.maketrans(
    dict(zip("✓✗–−µ×─·", "+x--ux-.", strict=True)) | {"±": "+-", "…": "...", "→": "->"}
)


def style_of(status: Status) -> str:
    if status.failed:
        return f"{BOLD};{RED}"
    return {Status.OK: GREEN, Status.SKIPPED: DIM}.get(status, YELLOW)


class Screen:
    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._look = Look.of(out)
        self._started = False
        self.width = max(_NARROWEST, _columns(out))

    def gap(self) -> None:
        """Leave an empty line before what comes next."""
        if self._started:
            self._out.write("\n")
        self._started = False

    def prose(self, text: str, style: str = "", hanging: str = "") -> None:
        for line in wrap(self._safe(text), self.width, hanging):
            self._write(self._look.paint(line, style))

    def explain(self, explanation: Explanation, style: str) -> None:
        self.gap()
        self.prose(explanation.title, style, hanging="    ")
        for line in explanation.body(self._look, self.width):
            self._write(self._spelled(line))

    def widths(self, rows: Sequence[Sequence[Cell]]) -> list[int]:
        """The room that each column takes, with the gap after it."""
        return [self._measure(column) + GAP for column in zip(*rows, strict=True)]

    def table(self, rows: Sequence[Sequence[Cell]], left: Collection[int] = ()) -> None:
        """Write rows, of which the first is the heading. Columns not in `left` align right."""
        # Aligned here because table libraries take many seconds over a run of 100,000 results.
        columns = [
            self._aligned(cells, index in left)
            for index, cells in enumerate(zip(*rows, strict=True))
        ]
        heading, *body = ((" " * GAP).join(line).rstrip() for line in zip(*columns, strict=True))
        rule = self._safe("─" * min(sum(self.widths(rows)) - GAP, self.width))
        self._write("\n".join([heading, self._look.paint(rule, DIM), *body]))

    def _aligned(self, cells: Sequence[Cell], left: bool) -> list[str]:
        width = self._measure(cells)

        def align(text: str, style: str) -> str:
            padding, painted = " " * (width - _width(text)), self._look.paint(text, style)
            return painted + padding if left else padding + painted

        aligned = {cell: align(self._safe(cell[0]), cell[1]) for cell in set(cells)}
        return [aligned[cell] for cell in cells]

    def _measure(self, cells: Sequence[Cell]) -> int:
        return max(_width(self._safe(text)) for text, _ in set(cells))

    def _safe(self, text: str) -> str:
        return self._spelled(terminal_text(text))

    def _spelled(self, text: str) -> str:
        if text.isascii():
            return text
        return encodable(text if self._look.unicode else text.translate(_TO_ASCII), self._out)

    def _write(self, line: str) -> None:
        self._out.write(line + "\n")
        self._started = True


def headings(texts: Sequence[str]) -> list[Cell]:
    return [(text, BOLD) for text in texts]


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _columns(out: TextIO) -> int:
    if (asked := os.environ.get("COLUMNS", "")).isdecimal():
        return int(asked)
    try:
        return os.get_terminal_size(out.fileno()).columns or _DEFAULT_WIDTH
    except (OSError, ValueError):
        return _DEFAULT_WIDTH
