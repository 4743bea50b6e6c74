"""A comparison on the terminal."""

from collections.abc import Sequence
from statistics import median
from typing import TextIO

from harness.report.findings import conclusion, failures, remarks
from harness.report.grid import MARKS, Grid
from harness.report.league import league
from harness.report.panels import split_columns
from harness.report.screen import (
    BOLD,
    DIM,
    GAP,
    RED,
    VERDICT_STYLES,
    Cell,
    Screen,
    headings,
    style_of,
)
from harness.report.wording import common_folder, plus_minus, short_names
from harness.results.ranking import spread
from harness.results.run import Result, Run
from harness.results.status import Status

Rows = Sequence[Sequence[Cell]]

_NAME_WIDTH = 36
_MOST_SPREADS = 500


def write_run_table(run: Run, out: TextIO) -> None:
    screen, grid = Screen(out), Grid(run)
    if grid.rows:
        _write_results(screen, grid)
    screen.gap()
    for remark in remarks(run):
        screen.prose(remark, hanging="  ")
    if ranking := league(grid):
        names = short_names(grid.solvers, _NAME_WIDTH)
        rows = [[place, names[solver], *rest] for place, solver, *rest in ranking.rows]
        screen.gap()
        screen.table([headings(ranking.headings), *([(t, "") for t in row] for row in rows)], {1})
        screen.prose(ranking.footnote, DIM)
    for failure in failures(run):
        screen.explain(failure, f"{BOLD};{RED}")
    screen.gap()
    screen.prose(conclusion(grid), f"{BOLD};{VERDICT_STYLES[run.exit_code]}")


def _write_results(screen: Screen, grid: Grid) -> None:
    screen.prose(grid.title, BOLD)
    for what, names in (("Puzzles", grid.rows), ("Solvers", grid.solvers)):
        if folder := common_folder(names):
            screen.prose(f"{what} are in {folder}", DIM)
    panels, left = _layout(screen, grid)
    for panel in panels:
        screen.gap()
        screen.table(panel, left)
    screen.gap()
    screen.prose("   ".join(grid.legend()), DIM)
    screen.prose(grid.footnote(), DIM)


def _layout(screen: Screen, grid: Grid) -> tuple[Sequence[Rows], set[int]]:
    """Fit the screen by giving up each time's spread, then by turning or splitting the table."""
    left = set() if grid.by_size else {0}
    if grid.repeated and len(grid.run.results) <= _MOST_SPREADS:
        panels = _panels(screen, _rows(grid, spreads=True), fixed=2)
        if len(panels) == 1:
            return panels, left
    rows = _rows(grid, spreads=False)
    panels = _panels(screen, rows, fixed=2)
    if len(panels) > 1 and len(grid.solvers) > len(grid.rows):
        return _panels(screen, _turned(grid, rows), fixed=1), {0}
    return panels, left


def _rows(grid: Grid, *, spreads: bool) -> Rows:
    solvers, puzzles = short_names(grid.solvers, _NAME_WIDTH), short_names(grid.rows, _NAME_WIDTH)
    rows = [headings([*grid.headings, *solvers.values()])]
    for puzzle, results in grid.rows.items():
        cells = (_cell(grid, results.get(s), spreads) for s in grid.solvers)
        rows.append([(grid.label(puzzles[puzzle]), BOLD), (grid.answer(puzzle), ""), *cells])
    if grid.repeated and not spreads:
        typical = (_typical_spread(grid, solver) for solver in grid.solvers)
        rows.append([("", ""), ("spread", DIM), *((text, DIM) for text in typical)])
    return rows


def _turned(grid: Grid, rows: Rows) -> Rows:
    """A row for each solver. The headings change, as a bare size is no longer under its `n`."""
    _, answers, *body = zip(*rows, strict=True)
    last = ["spread"] * grid.repeated
    heading = headings(["solver", *short_names(grid.rows, _NAME_WIDTH).values(), *last])
    return [heading, [*answers[: len(grid.rows) + 1], *[("", "")] * len(last)], *body]


def _cell(grid: Grid, result: Result | None, with_spread: bool) -> Cell:
    if result is None:
        return "", ""
    text = grid.text(result)
    if with_spread and result.status is Status.OK:
        text += f" {plus_minus(spread(result)):>4}"
    return f"{text} {MARKS[result.status]}", style_of(result.status)


def _typical_spread(grid: Grid, solver: str) -> str:
    spreads = (spread(row[solver]) for row in grid.rows.values() if solver in row)
    known = [share for share in spreads if share is not None]
    return plus_minus(median(known) if known else None)


def _panels(screen: Screen, rows: Rows, fixed: int) -> Sequence[Rows]:
    return split_columns(rows, screen.widths(rows), screen.width + GAP, fixed)
