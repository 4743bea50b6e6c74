"""The charts that a run can make. Each draws one solver's results on a pair of axes."""

from collections.abc import Iterable, Sequence
from math import inf, nan
from statistics import median, quantiles
from typing import Any

from matplotlib.axes import Axes

from harness.results.ranking import Timing
from harness.results.run import Result
from harness.results.status import Status

Style = dict[str, Any]

_GAP = Timing(nan, nan, nan)
_MARKERS_PER_LINE = 25
_LIMIT: Style = {"marker": "x", "linestyle": "", "markersize": 8, "markeredgewidth": 2, "zorder": 3}


def growth(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
    """Time against n, with a band for the spread. The line breaks where a size was not passed."""
    results = sorted(results, key=lambda result: result.n)
    _curve(axes, [result.n for result in results], list(map(_measured, results)), style)
    _limits(axes, (result.n for result in results if result.status.hit_limit), style, timeout)


def cactus(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
    """The time of each solved puzzle, easiest first: further right and lower is better."""
    times = sorted(result.seconds for result in results if result.seconds is not None)
    axes.plot(range(1, len(times) + 1), times, markevery=_marked(times), **style)


def transition(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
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


def solvable(axes: Axes, results: Iterable[Result], ink: str) -> None:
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


def dot(axes: Axes, results: Sequence[Result], style: Style, timeout: float | None) -> None:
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
