"""Telling a slower solver from a slower moment.

Samples show the noise within a run, but not the drift between two: a shared machine can do the
same work at half the speed a minute later. So a solver has to be slower beyond both.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from harness.results.ranking import Timing
from harness.results.run import Result

Pair = tuple[Result, Result]
"""The old and the new result of one solver on one puzzle, both `ok`."""

JITTER = 20e-6
"""Seconds added to both sides of a ratio, so that microsecond results count for little."""
STALL = 0.05
"""Seconds that a single sample can lose while another process has the core."""
DRIFT = 2.25
"""The slowdown that the machine alone can cause."""


@dataclass(frozen=True)
class Pace:
    """How one solver's time changed, over the puzzles that it passed both times."""

    solver: str
    puzzles: int
    old_seconds: float
    new_seconds: float
    ratio: float
    """The median of new time over old."""
    same_code: bool
    verdict: Literal["slower", "faster", "unclear", "same"]
    worst: Pair | None = None
    """The result that gave it away, if the solver is slower on only a few puzzles."""


def paces(pairs: Sequence[Pair], same_code: Collection[str], threshold: float) -> list[Pace]:
    """Judge each solver. `threshold` is a share, and `same_code` have unchanged fingerprints."""
    by_solver: dict[str, list[Pair]] = {}
    for old, new in pairs:
        if old.seconds and new.seconds:
            by_solver.setdefault(old.solver, []).append((old, new))
    return [_pace(own, solver in same_code, threshold) for solver, own in by_solver.items()]


def _pace(pairs: Sequence[Pair], same_code: bool, threshold: float) -> Pace:
    times = [(old.seconds or 0.0, new.seconds or 0.0) for old, new in pairs]
    ratio = median(new / old for old, new in times)
    bar = max(1 + threshold, DRIFT if same_code else 1.0)
    losses = [_least_ratio(old, new) for old, new in pairs]
    gains = [_least_ratio(new, old) for old, new in pairs]
    worst = None
    verdict: Literal["slower", "faster", "unclear", "same"]
    if median(losses) > bar:
        verdict = "slower"
    elif max(losses) > 2 * max(bar, DRIFT):
        verdict, worst = "slower", pairs[losses.index(max(losses))]
    elif median(gains) > bar:
        verdict = "faster"
    else:
        verdict = "unclear" if ratio > 1 + threshold else "same"
    old_total, new_total = (sum(side) for side in zip(*times, strict=True))
    return Pace(
        pairs[0][0].solver, len(pairs), old_total, new_total, ratio, same_code, verdict, worst
    )


def _least_ratio(old: Result, new: Result) -> float:
    best = min(new.samples, default=new.seconds or 0.0)
    return (best + JITTER) / (Timing.of(old).high + JITTER)
