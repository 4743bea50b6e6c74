from statistics import median

import pytest

from harness import Result, Status
from harness.results.timing import timing_warnings


def result(first, *samples):
    times = {"seconds": median(samples), "samples": samples, "first_seconds": first}
    return Result(puzzle="n=8", n=8, solver="mine", status=Status.OK, **times)


@pytest.mark.parametrize(
    ("results", "remedy"),
    [
        ([result(0.02, 1e-5, 1e-5)], "--fresh"),
        ([result(0.08, 0.08, 1e-5, 1e-5), result(2.0, 2.0)], "--fresh"),
        ([result(0.1, 0.1, 0.2, 0.4)], "--repeat"),
    ],
)
def test_a_doubt_comes_with_its_remedy(results, remedy):
    (warning,) = timing_warnings(results, jobs=1)
    assert remedy in warning


@pytest.mark.parametrize(
    "results",
    [
        [result(2.0, 1e-4, 1e-4), result(0.011, 0.01, 0.01)],  # it compiled on its first call
        [result(0.1, 0.1, 0.1, 0.101, 0.9)],
        [result(3e-4, 1e-5, 3e-5, 9e-5)],
    ],
)
def test_ordinary_times_raise_no_doubt(results):
    assert not list(timing_warnings(results, jobs=1))
