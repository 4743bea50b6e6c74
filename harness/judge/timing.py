"""Doubts about a solver's times, each with a remedy."""

from collections.abc import Iterator, Sequence
from statistics import median

from harness.results.run import Result

_NOTICEABLE_SECONDS = 0.001
_CACHED_SPEED_UP = 10
_UNSTABLE_SECONDS = 0.005  # shorter samples jitter on any machine, and their spread is shown
_UNSTABLE_SHARE = 0.25


def timing_warnings(solver: str, results: Sequence[Result]) -> Iterator[str]:
    """`results` are that solver's, in the order of the puzzles."""
    timed = [result for result in results if result.seconds is not None]
    # One-off work slows the first call of the first puzzle, and a cache that of every puzzle.
    repeated = [result for result in timed if result.samples != (result.first_seconds,)]
    if repeated and _speed_up(last := repeated[-1]) > _CACHED_SPEED_UP:
        one_off = ", or to start up slowly" * (last is timed[0])
        yield (
            f"{solver} seems to cache its answer{one_off}: on {last.puzzle} its repeats were "
            f"{_speed_up(last):,.0f} times faster than its first call. "
            "Use --fresh to take each sample in a new process."
        )
    elif unstable := [result.puzzle for result in timed if _unstable(result.samples)]:
        where = unstable[0] + (f" and {len(unstable) - 1} more" if len(unstable) > 1 else "")
        yield (
            f"{solver}'s times on {where} are unstable. "
            "Close other programs, or take more samples with --repeat."
        )


def _speed_up(result: Result) -> float:
    first = result.first_seconds or 0
    return first / max(min(result.samples), 1e-9) if first > _NOTICEABLE_SECONDS else 1


def _unstable(samples: Sequence[float]) -> bool:
    """One outlier leaves the median alone, so it takes a wide typical deviation to count."""
    middle = median(samples)
    deviation = median(abs(sample - middle) for sample in samples)
    return middle > _UNSTABLE_SECONDS and deviation > _UNSTABLE_SHARE * middle
