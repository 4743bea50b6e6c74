"""Who is fastest, by how much, and whether the samples can tell."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from msgspec import Struct

from harness.results.run import Result, Run
from harness.results.status import Status

LONE_SAMPLE_DOUBT = 0.05
"""One sample has no spread to go by, so it is trusted to this share either way."""

Passes = Mapping[str, Result]
"""A solver's `ok` results, by puzzle."""


class Timing(Struct, frozen=True, gc=False):
    """A time, and the range in which it usually falls."""

    seconds: float
    low: float
    high: float

    @classmethod
    def of(cls, result: Result) -> "Timing":
        """The range leaves out the fastest and slowest fifth, so that one hiccup makes no tie."""
        samples = sorted(result.samples) or [result.seconds or 0.0]
        seconds = median(samples) if result.seconds is None else result.seconds
        if len(samples) == 1:
            doubt = seconds * LONE_SAMPLE_DOUBT
            return cls(seconds, seconds - doubt, seconds + doubt)
        outliers = len(samples) // 5
        return cls(seconds, samples[outliers], samples[-1 - outliers])

    @classmethod
    def total(cls, passes: Passes, puzzles: Collection[str]) -> "Timing":
        timings = [cls.of(passes[puzzle]) for puzzle in sorted(puzzles)]
        return cls(
            sum(timing.seconds for timing in timings),
            sum(timing.low for timing in timings),
            sum(timing.high for timing in timings),
        )


@dataclass(frozen=True)
class Standing:
    solver: str
    place: int
    tied: bool
    solved: int
    timing: Timing
    """Its total over the puzzles shared by all who solved as many."""
    ratio: float | None
    """Its time over the winner's on those puzzles, if the winner passed any of them."""


def spread(result: Result) -> float | None:
    """Half the usual range as a share of the median, for an `ok` with several samples."""
    if not result.seconds or len(result.samples) < 2:
        return None
    timing = Timing.of(result)
    return (timing.high - timing.low) / 2 / timing.seconds


def disqualified(run: Run) -> set[str]:
    """The solvers that were wrong, disputed or in error anywhere in the run."""
    verdicts = {(result.solver, result.status) for result in run.results}
    return {solver for solver, status in verdicts if status.failed}


def rank(run: Run) -> list[Standing]:
    """Order the faultless solvers by puzzles solved, and then by total time.

    Solvers are timed against those that solved as many, so one that managed only the small boards
    neither wins on them nor narrows the others' contest down to them.
    """
    passes = _passes(run)
    by_solved = sorted(passes, key=lambda solver: -len(passes[solver]))
    standings: list[Standing] = []
    for _, group in groupby(by_solved, key=lambda solver: len(passes[solver])):
        tier = list(group)
        shared = set.intersection(*(set(passes[solver]) for solver in tier))
        totals = {solver: Timing.total(passes[solver], shared or passes[solver]) for solver in tier}
        for tie in _ties(totals, comparable=bool(shared)):
            winner = passes[standings[0].solver if standings else tie[0]]
            place = len(standings) + 1
            for solver in tie:
                own = passes[solver]
                ratio = _ratio(own, winner, shared & winner.keys())
                standings.append(
                    Standing(solver, place, len(tie) > 1, len(own), totals[solver], ratio)
                )
    return standings


def _passes(run: Run) -> dict[str, dict[str, Result]]:
    barred = disqualified(run)
    tried: dict[str, list[Result]] = {}
    for result in run.results:
        tried.setdefault(result.puzzle, []).append(result)
    # In a run cut short, a puzzle that only some have reached would reward whoever went first.
    fullest = max(map(len, tried.values()), default=0)
    passes: dict[str, dict[str, Result]] = {}
    for puzzle, results in tried.items():
        if run.complete or len(results) == fullest:
            for result in results:
                if result.status is Status.OK and result.solver not in barred:
                    passes.setdefault(result.solver, {})[puzzle] = result
    return passes


def _ties(totals: Mapping[str, Timing], *, comparable: bool) -> Iterator[list[str]]:
    """Group solvers, fastest first, with those whose range overlaps that of the group's fastest."""
    tie: list[str] = []
    for solver in sorted(totals, key=lambda solver: totals[solver].seconds):
        if tie and (not comparable or totals[solver].low > totals[tie[0]].high):
            yield tie
            tie = []
        tie.append(solver)
    yield tie


def _ratio(own: Passes, winner: Passes, puzzles: Collection[str]) -> float | None:
    ours, theirs = (sum(side[p].seconds or 0.0 for p in puzzles) for side in (own, winner))
    return ours / theirs if theirs else None


@dataclass(frozen=True)
class Score:
    """One solver over a suite."""

    solver: str
    solved: int
    limits_hit: int
    seconds: float
    """The total over the puzzles that it solved."""
    par2: float | None
    """The mean time, with twice the timeout charged for each puzzle not solved."""


def scores(run: Run) -> dict[str, Score]:
    """Score each solver that has a result. A disqualified one gets no PAR-2."""
    by_solver: dict[str, list[Result]] = {}
    for result in run.results:
        by_solver.setdefault(result.solver, []).append(result)
    return {solver: _score(results, run.limits.timeout) for solver, results in by_solver.items()}


def _score(results: list[Result], timeout: float | None) -> Score:
    times = [result.seconds or 0.0 for result in results if result.status is Status.OK]
    unsolved = len(results) - len(times)
    tally, par2 = Counter(result.status for result in results), None
    if (timeout or not unsolved) and not any(status.failed for status in tally):
        par2 = (sum(times) + 2 * (timeout or 0.0) * unsolved) / len(results)
    limits_hit = sum(tally[status] for status in tally if status.hit_limit)
    return Score(results[0].solver, len(times), limits_hit, sum(times), par2)
