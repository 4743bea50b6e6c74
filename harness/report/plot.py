"""The plot of a run: the charts, which of them suits it, and how it is dressed."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from math import inf, nan
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from harness.report.escaping import plot_text
from harness.report.summary import Summary
from harness.results.ranking import Timing
from harness.results.run import Result, Run
from harness.results.status import Status
from harness.results.wording import round_duration, short_names

Style = dict[str, Any]

_GAP = Timing(nan, nan, nan)
_MARKERS_PER_LINE = 25
_LIMIT: Style = {"marker": "x", "linestyle": "", "markersize": 8, "markeredgewidth": 2, "zorder": 3}
Chart = Callable[[Axes, Sequence[Result], Style, float | None], None]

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
    with matplotlib.rc_context(_SETTINGS):
        _figure(Summary(run), 7.0).savefig(path, format=path.suffix[1:].lower(), dpi=200)


def inline_svg(summary: Summary, inches: float) -> str:
    """The plot for a web page, whose text colour it takes on."""
    text = io.StringIO()
    # The salt keeps the ids of plots of different widths apart.
    with matplotlib.rc_context(_SETTINGS | {"svg.hashsalt": str(inches)}):
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        _figure(summary, inches).savefig(text, format="svg", transparent=True, metadata=metadata)
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]).replace(_INK, "currentColor")


def _growth(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
    """Time against n, with a band for the spread. The line breaks where a size was not passed."""
    results = sorted(results, key=lambda result: result.n)
    _curve(axes, [result.n for result in results], list(map(_measured, results)), style)
    _limits(axes, (result.n for result in results if result.status.hit_limit), style, timeout)


def _cactus(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
    """The time of each solved puzzle, easiest first: further right and lower is better."""
    times = sorted(result.seconds for result in results if result.seconds is not None)
    axes.plot(range(1, len(times) + 1), times, markevery=_marked(times), **style)


def _transition(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
    """The median time at each number of diagonals, with a band for the middle half.

    Puzzles that hit a limit count as slowest. Leaving them out would flatten the very peak that
    this chart is for.
    """
    times: dict[int, list[float]] = {}
    for result in results:
        if result.diagonals is not None and (result.seconds is not None or result.status.hit_limit):
            times.setdefault(result.diagonals, []).append(result.seconds or inf)
    ds = sorted(times)
    _curve(axes, ds, [_middle_half(times[d], timeout) for d in ds], style)
    _limits(axes, (d for d in ds if inf in times[d]), style, timeout)


def _solvable(axes: Axes, results: Iterable[Result], ink: str) -> None:
    """The share of puzzles with a solution, among those with a confirmed answer."""
    answers: dict[int, dict[str, bool]] = {}
    for result in results:
        if result.status is Status.OK and result.diagonals is not None:
            answers.setdefault(result.diagonals, {})[result.puzzle] = bool(result.count)
    ds = sorted(answers)
    shares = [100 * sum(answers[d].values()) / len(answers[d]) for d in ds]
    axes.plot(ds, shares, color=ink, marker="o", markersize=3.5)
    axes.set(ylabel="solvable", ylim=(-8, 108))
    axes.set_yticks([0, 50, 100], ["0%", "50%", "100%"])


def _dot(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
    """One puzzle: a point for each solver, side by side, with a bar for the spread."""
    (result,), x = results, len(axes.containers)
    timing = _measured(result)
    bar = [[abs(timing.seconds - end)] for end in (timing.low, timing.high)]
    axes.errorbar([x], [timing.seconds], bar, capsize=6, **style)[0].set_markersize(9)
    _limits(axes, [x] if result.status.hit_limit else [], style, timeout)
    axes.set(xticks=[], xlim=(-0.7, x + 0.7))


def _measured(result: Result) -> Timing:
    if result.seconds is None:
        return _GAP
    return Timing.of(result) if len(result.samples) > 1 else Timing(*[result.seconds] * 3)


def _middle_half(times: Sequence[float], timeout: float | None) -> Timing:
    if median(times) == inf:
        return _GAP
    ceiling = max(timeout or 0.0, *(time for time in times if time < inf))
    capped = [min(time, ceiling) for time in times]
    low, _, high = quantiles(capped, method="inclusive") if len(times) > 1 else capped * 3
    return Timing(median(times), low, high)


def _curve(axes: Axes, xs: Sequence[int], timings: Sequence[Timing], style: Style) -> None:
    axes.plot(xs, [timing.seconds for timing in timings], markevery=_marked(xs), **style)
    lows, highs = [timing.low for timing in timings], [timing.high for timing in timings]
    axes.fill_between(xs, lows, highs, color=style["color"], alpha=0.16, linewidth=0)


def _limits(axes: Axes, xs: Iterable[int], style: Style, timeout: float | None) -> None:
    if timeout and (xs := list(xs)):
        axes.plot(xs, [timeout] * len(xs), **_LIMIT | {"color": style["color"]})


def _marked(points: Sequence[float]) -> list[int]:
    """Evenly spaced points, counted back from the last, which matters most."""
    return list(range(len(points) - 1, -1, -max(1, len(points) // _MARKERS_PER_LINE)))


def _choose(summary: Summary) -> tuple[Chart, str, str]:
    """The chart, and what its axes show."""
    if len(summary.rows) == 1:
        (puzzle,) = short_names(summary.rows, 40).values()
        return _dot, _legible(puzzle), "time"
    if len({result.diagonals for result in summary.run.results} - {None}) > 1:
        return _transition, "excluded diagonals, d", "median time"
    if summary.by_size:
        is_a_model = any(puzzle.model for puzzle in summary.run.puzzles.values())
        return _growth, "size, n" if is_a_model else "board size, n", "time"
    return _cactus, f"puzzles solved, of {len(summary.rows):,}", "time for each"


def _figure(summary: Summary, inches: float) -> Figure:
    run, (chart, across, up) = summary.run, _choose(summary)
    solvers, barred = _shown(summary), summary.disqualified
    names = short_names(solvers, _NAME_WIDTH)
    labels = {s: _legible(names[s]) + (" (failed)" if s in barred else "") for s in solvers}
    longest = max(map(len, [*labels.values(), "timeout, 60 s"]))
    legend_columns = max(1, int(inches / (0.7 + 0.078 * longest)))
    height = 3.2 + inches / 8 + 0.22 * len(solvers) / legend_columns
    figure = Figure((inches, height + (chart is _transition)), layout="constrained")
    if chart is _transition:
        above, axes = figure.subplots(2, sharex=True, height_ratios=[1, 3])
        _solvable(above, run.results, _INK)
    else:
        axes = figure.subplots()

    keys = []
    looks = zip(solvers, cycle(_COLOURS), _SHAPES, cycle(_DASHES), strict=False)
    for solver, colour, shape, dash in looks:
        style: Style = {"color": colour, "marker": shape, "linestyle": dash, "markersize": 5}
        results = [row[solver] for row in summary.rows.values() if solver in row]
        chart(axes, results, style, run.limits.timeout)
        # Without the space, a name that starts with an underscore would be left out.
        keys.append(Line2D([], [], label=f" {labels[solver]}", **style))

    if (timeout := run.limits.timeout) and any(r.status.hit_limit for r in run.results):
        label = f" timeout, {timeout:g} s"
        keys.append(axes.axhline(timeout, color=_INK, linestyle=":", linewidth=1, label=label))
        if chart is not _cactus:
            keys.append(Line2D([], [], color=_INK, marker="x", linestyle="", label=" hit a limit"))
    axes.set(xlabel=across, ylabel=up)
    _scale(axes, summary, chart)
    if keys:
        some = f"The best {len(solvers)} of {len(summary.solvers)} solvers"
        title = some if len(solvers) == MOST_SOLVERS < len(summary.solvers) else None
        columns = min(len(keys), legend_columns)
        figure.legend(
            handles=keys, loc="outside lower center", ncols=columns, frameon=False, title=title
        )
    return figure


def _shown(summary: Summary) -> list[str]:
    """The solvers to draw. They keep the run's order, so that colours do not follow the ranking."""
    drawable = [
        r.solver for r in summary.run.results if r.seconds is not None or r.status.hit_limit
    ]
    best = list(dict.fromkeys([*(s.solver for s in summary.standings), *drawable]))[:MOST_SOLVERS]
    return [solver for solver in summary.solvers if solver in best]


def _scale(axes: Axes, summary: Summary, chart: Chart) -> None:
    if not any(result.seconds for result in summary.passed):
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
    sizes = [result.n for result in summary.run.results]
    if chart is _growth and sizes and max(sizes) > 500 and max(sizes) > 50 * min(sizes):
        axes.set_xscale("log")
    elif chart is not _dot:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    if chart is _cactus:
        axes.set_xlim(0, len(summary.rows) * 1.02)


def _legible(text: str) -> str:
    """Spell out what the font has no glyph for, which would otherwise be drawn as a box."""
    font = get_font(findfont(_FONT))
    return plot_text("".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text))
