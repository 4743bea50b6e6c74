"""Telling a slower solver from a slower moment.

Samples show the noise within a run, but not the drift between two: a shared machine can do the
same work at half the speed a minute later. Each result's reference time shows most of that drift.
For the rest, a solver with an unchanged fingerprint gets the benefit of the doubt.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from harness.results.ranking import Timing
from harness.results.run import Result

Pair = tuple[Result, Result]
"""The old and the new result of one solver on one puzzle, both `ok`."""

Trend = Literal["slower", "faster", "unclear", "same"]

DRIFT = 2.25
"""How much slower the processor alone can be, through its clock or a busy sibling thread."""
UNSEEN_DRIFT = 1.45
"""How much of that the reference time can miss."""
SHARING = 2.0
"""How much longer a call can take on top of that, by sharing its core."""
TIME_SLICE = 0.004
"""Seconds. A shorter call usually finishes before it has to share."""
STALL = 0.05
"""Seconds that one sample can lose to a hiccup."""
JITTER = 20e-6
"""Seconds added to both sides of a ratio, so that microsecond results count for little."""


@dataclass(frozen=True, kw_only=True)
class Pace:
    """How one solver's time changed, over the puzzles that it passed both times."""

    solver: str
    puzzles: int
    old_seconds: float
    new_seconds: float
    ratio: float
    """The median of new time over old."""
    same_code: bool
    verdict: Trend
    worst: Pair
    """The result that slowed most."""


def paces(pairs: Iterable[Pair], same_code: Collection[str], threshold: float) -> list[Pace]:
    """Judge each solver. `threshold` is a share, and `same_code` have unchanged fingerprints."""
    by_solver: dict[str, list[Pair]] = {}
    for old, new in pairs:
        if old.seconds and new.seconds:
            by_solver.setdefault(old.solver, []).append((old, new))
    # Solvers take their samples in turn, so the unchanged ones show what the machine did.
    controls = [pair for solver, own in by_solver.items() if solver in same_code for pair in own]
    unexplained = [_best(new) / _best(old) / _machine(old, new) for old, new in controls]
    drift = median(unexplained or [1.0])
    return [_pace(own, solver in same_code, threshold, drift) for solver, own in by_solver.items()]


def _pace(pairs: Sequence[Pair], same_code: bool, threshold: float, drift: float) -> Pace:
    times = [(old.seconds or 0.0, new.seconds or 0.0) for old, new in pairs]
    ratio = median(new / old for old, new in times)
    old_total, new_total = map(sum, zip(*times, strict=True))
    # The controls excuse a slowdown, but are too rough a guide to be held against a solver.
    bar = max(1 + threshold, UNSEEN_DRIFT) if same_code else (1 + threshold) * max(1.0, drift)
    verdict: Trend = "unclear" if max(ratio, new_total / old_total) > 1 + threshold else "same"
    if _slower(pairs, bar, same_code):
        verdict = "slower"
    elif ratio < 1 and _slower([(new, old) for old, new in pairs], bar, same_code):
        verdict = "faster"
    return Pace(
        solver=pairs[0][0].solver,
        puzzles=len(pairs),
        old_seconds=old_total,
        new_seconds=new_total,
        ratio=ratio,
        same_code=same_code,
        verdict=verdict,
        worst=max(pairs, key=lambda pair: _unstalled(pair[1]) / _best(pair[0])),
    )


def _slower(pairs: Sequence[Pair], bar: float, same_code: bool) -> bool:
    """Whether the best new samples exceed `bar` times the usual old ones.

    They may do so on most puzzles, or in total, or, by a far wider margin, on just one.
    """
    usual = [(Timing.of(old).high + JITTER) * _excuse(old, new, same_code) for old, new in pairs]
    best = [_best(new) for _, new in pairs]
    unstalled = [_unstalled(new) for _, new in pairs]
    return (
        median(new / old for old, new in zip(usual, best, strict=True)) > bar
        or sum(unstalled) / sum(usual) > bar
        or any(new / old > 2 * max(bar, DRIFT) for old, new in zip(usual, unstalled, strict=True))
    )


def _best(result: Result) -> float:
    return min(result.samples, default=result.seconds or 0.0) + JITTER


def _unstalled(result: Result) -> float:
    """The best time, less the hiccup that may be in it if there are too few samples to tell."""
    return max(0.0, _best(result) - (STALL if len(result.samples) < 3 else 0.0))


def _excuse(old: Result, new: Result, same_code: bool) -> float:
    """How much of a slowdown may be the machine's doing."""
    # A reference time is an instant, which says little about one long sample.
    sampled = min(len(old.samples), len(new.samples)) >= 3
    if not same_code:
        return max(_machine(old, new), 1 if sampled else UNSEEN_DRIFT)
    watched = sampled and old.reference_seconds and new.reference_seconds
    return _machine(old, new) * _sharing(old, new) * (1 if watched else DRIFT / UNSEEN_DRIFT)


def _machine(old: Result, new: Result) -> float:
    if not (old.reference_seconds and new.reference_seconds):
        return 1.0
    return min(max(1.0, new.reference_seconds / old.reference_seconds), DRIFT)


def _sharing(old: Result, new: Result) -> float:
    """How much of the slowdown is waiting for a core, by wall time outgrowing CPU time."""
    if not (old.cpu_seconds and new.cpu_seconds) or new.cpu_seconds < TIME_SLICE:
        return 1.0
    waiting = (_best(new) / new.cpu_seconds) / (_best(old) / old.cpu_seconds)
    return min(max(1.0, waiting), SHARING)
