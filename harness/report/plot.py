"""The plot of a run: which chart suits it, how it is dressed, and where it goes."""

import io
import re
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from harness.report import charts
from harness.report.escaping import plot_text
from harness.report.grid import Grid
from harness.report.pictures import check_pictures, writing
from harness.report.wording import round_duration, short_names
from harness.results.run import Result, Run

Chart = Callable[[Axes, Sequence[Result], charts.Style, float | None], None]

MOST_SOLVERS = 12
_NAME_WIDTH = 30
# Okabe and Ito's colours, less black and yellow, which vanish on a dark or a light page.
_COLOURS = ("#0b7fc2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c")
_SHAPES = "osD^vP<>hp*d"
_DASHES = ("-", "--", "-.")
_INK = "#222223"
_FONT = "DejaVu Sans"
_SETTINGS: dict[Any, Any] = {
    "font.family": [_FONT, "sans-serif"],
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.14,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    **dict.fromkeys(["text.color", "grid.color", "xtick.color", "ytick.color"], _INK),
    **dict.fromkeys(["axes.edgecolor", "axes.labelcolor"], _INK),
}


def write_plot(run: Run, path: Path) -> None:
    check_pictures(path, None)
    with matplotlib.rc_context(_SETTINGS), writing(path):
        _figure(Grid(run), 7.0).savefig(path, format=path.suffix[1:].lower(), dpi=200)


def inline_svg(grid: Grid, inches: float) -> str:
    """The plot for a web page, whose text colour it takes on."""
    text = io.StringIO()
    # The salt keeps the ids of plots of different widths apart.
    with matplotlib.rc_context(_SETTINGS | {"svg.hashsalt": str(inches)}):
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        _figure(grid, inches).savefig(text, format="svg", transparent=True, metadata=metadata)
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]).replace(_INK, "currentColor")


def _choose(grid: Grid) -> tuple[Chart, str, str]:
    """The chart, and what its axes show."""
    if len(grid.rows) == 1:
        (puzzle,) = short_names(grid.rows, 40).values()
        return charts.dot, _legible(puzzle), "time"
    if len({result.diagonals for result in grid.run.results} - {None}) > 1:
        return charts.transition, "excluded diagonals, d", "median time"
    if grid.by_size:
        return charts.growth, "board size, n", "time"
    return charts.cactus, f"puzzles solved, of {len(grid.rows):,}", "time for each"


def _figure(grid: Grid, inches: float) -> Figure:
    run, (chart, across, up) = grid.run, _choose(grid)
    solvers, barred = _shown(grid), grid.disqualified
    names = short_names(solvers, _NAME_WIDTH)
    labels = {s: _legible(names[s]) + (" (failed)" if s in barred else "") for s in solvers}
    longest = max(map(len, [*labels.values(), "timeout, 60 s"]))
    legend_columns = max(1, int(inches / (0.7 + 0.078 * longest)))
    height = 3.2 + inches / 8 + 0.22 * len(solvers) / legend_columns
    figure = Figure((inches, height + (chart is charts.transition)), layout="constrained")
    if chart is charts.transition:
        above, axes = figure.subplots(2, sharex=True, height_ratios=[1, 3])
        charts.solvable(above, run.results, _INK)
    else:
        axes = figure.subplots()

    keys = []
    looks = zip(solvers, cycle(_COLOURS), _SHAPES, cycle(_DASHES), strict=False)
    for solver, colour, shape, dash in looks:
        style: charts.Style = {"color": colour, "marker": shape, "linestyle": dash, "markersize": 5}
        results = [row[solver] for row in grid.rows.values() if solver in row]
        chart(axes, results, style, run.limits.timeout)
        # Without the space, a name that starts with an underscore would be left out.
        keys.append(Line2D([], [], label=f" {labels[solver]}", **style))

    if (timeout := run.limits.timeout) and any(r.status.hit_limit for r in run.results):
        label = f" timeout, {timeout:g} s"
        keys.append(axes.axhline(timeout, color=_INK, linestyle=":", linewidth=1, label=label))
        if chart is not charts.cactus:
            keys.append(Line2D([], [], color=_INK, marker="x", linestyle="", label=" hit a limit"))
    axes.set(xlabel=across, ylabel=up)
    _scale(axes, grid, chart)
    if keys:
        some = f"The best {len(solvers)} of {len(grid.solvers)} solvers"
        title = some if len(solvers) == MOST_SOLVERS < len(grid.solvers) else None
        columns = min(len(keys), legend_columns)
        figure.legend(
            handles=keys, loc="outside lower center", ncols=columns, frameon=False, title=title
        )
    return figure


def _shown(grid: Grid) -> list[str]:
    """The solvers to draw. They keep the run's order, so that colours do not follow the ranking."""
    drawable = [r.solver for r in grid.run.results if r.seconds is not None or r.status.hit_limit]
    best = list(dict.fromkeys([*(s.solver for s in grid.standings), *drawable]))[:MOST_SOLVERS]
    return [solver for solver in grid.solvers if solver in best]


def _scale(axes: Axes, grid: Grid, chart: Chart) -> None:
    if not any(result.seconds for result in grid.passed):
        axes.text(0.5, 0.5, "No result has a time", ha="center", transform=axes.transAxes)
        axes.set(yticks=[])
    else:
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        if high / low < 100:  # too few powers of ten to read the axis by
            axes.set_ylim(low / 1.6, high * 1.6)
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda seconds, _: round_duration(seconds)))
        axes.yaxis.set_minor_formatter(NullFormatter())
    sizes = [result.n for result in grid.run.results]
    if chart is charts.growth and sizes and max(sizes) > 500 and max(sizes) > 50 * min(sizes):
        axes.set_xscale("log")
    elif chart is not charts.dot:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if chart is charts.cactus:
        axes.set_xlim(0, len(grid.rows) * 1.02)


def _legible(text: str) -> str:
    """Spell out what the font has no glyph for, which would otherwise be drawn as a box."""
    font = get_font(findfont(_FONT))
    return plot_text("".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text))
