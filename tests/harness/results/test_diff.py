import io

import pytest
from msgspec.structs import replace

from harness.report import write_diff
from harness.results.diff import diff_runs
from harness.results.run import Environment, PuzzleRecord, SolverRecord
from solvers import InputError
from tests.harness.report.records import hostile_run, ok, result, run_of

SECONDS = {4: 0.0002, 5: 0.0005, 6: 0.002, 7: 0.01, 8: 0.05, 9: 1.0}


def timed(solver="a", times=1.0, plus=0.0, sizes=SECONDS):
    """Results whose work is multiplied by `times`, with `plus` seconds of waiting on top."""
    results = []
    for n in sizes:
        work = SECONDS[n] * times
        samples = [work * f + plus for f in ((0.97, 1, 1.03) if SECONDS[n] < 1 else (1,))]
        results.append(ok(solver, n, *samples, cpu_seconds=work))
    return results


def version(results, edited=()):
    names = {r.solver for r in results}
    solvers = {n: SolverRecord(spec=n, fingerprint="new" if n in edited else "old") for n in names}
    return run_of(results, solvers=solvers)


def slowed(old, new, edited=(), **options):
    diff = diff_runs(version(old), version(new, edited), **options)
    names = [pace.solver for pace in diff.paces if pace.verdict == "slower"]
    assert diff.regressed == bool(names)
    return names


def report(old, new):
    out = io.StringIO()
    write_diff(diff_runs(old, new), out)
    return " ".join(out.getvalue().split())


def test_a_machine_at_half_speed_is_no_regression():
    assert slowed(timed(), timed(times=2)) == []


def test_nor_is_one_that_also_shares_its_core():
    assert slowed(timed(sizes=[9]), timed(times=1.9, plus=1.9, sizes=[9])) == []


def test_a_hiccup_in_a_single_sample_is_no_regression():
    steady = [ok("a", n, 0.001) for n in range(4, 12)]
    assert slowed(steady, [*steady[:-1], ok("a", 11, 0.04)], edited="a") == []


def test_microsecond_jitter_is_no_regression():
    assert slowed([ok("a", 4, 1e-6, 1e-6)], [ok("a", 4, 3e-6, 3e-6)], edited="a") == []


def test_overlapping_samples_are_no_regression():
    assert slowed([ok("a", 4, 1, 1, 2)], [ok("a", 4, 1.9, 2, 2)], edited="a") == []


@pytest.mark.parametrize("change", [{"times": 1.5}, {"times": 2}, {"plus": 0.005}])
def test_an_edit_that_slows_the_only_solver_is_caught(change):
    assert slowed(timed(), timed(**change), edited="a") == ["a"]


@pytest.mark.parametrize("change", [{"times": 3}, {"plus": 0.005}])
def test_a_slowdown_beyond_any_drift_is_caught_with_no_edit(change):
    assert slowed(timed(), timed(**change)) == ["a"]


@pytest.mark.parametrize(("n", "times"), [(9, 2), (4, 20)])
def test_one_puzzle_is_enough_if_it_is_the_costly_one_or_far_slower(n, times):
    new = timed(sizes=SECONDS.keys() - {n}) + timed(times=times, sizes=[n])
    assert slowed(timed(), new, edited="a") == ["a"]


def test_an_unchanged_solver_shows_how_much_to_allow_for_the_machine():
    old = timed("a") + timed("control")
    assert slowed(old, timed("a", 1.8) + timed("control", 1.8), edited=["a"]) == []
    assert slowed(old, timed("a", 3.6) + timed("control", 1.8), edited=["a"]) == ["a"]


@pytest.mark.parametrize(("edited", "times"), [("", 3), ("a", 1.9)])
def test_the_reference_time_tells_a_slow_machine_from_a_slow_solver(edited, times):
    def beside(reference, results):
        return [replace(result, reference_seconds=reference) for result in results]

    old, new = beside(1e-5, timed()), timed(times=times)
    assert slowed(old, beside(1.9e-5, new), edited) == []
    assert slowed(old, beside(1e-5, new), edited) == ["a"]


def test_the_threshold_is_a_percentage():
    assert slowed(timed(), timed(times=2), edited="a", threshold=50) == ["a"]
    assert slowed(timed(), timed(times=2), edited="a", threshold=150) == []


def test_a_speed_up_is_reported_and_passes():
    text = report(version(timed()), version(timed(times=0.5), edited="a"))
    assert "0.50× ✓ faster" in text
    assert text.endswith("No regression in 6 matched results.")


def test_an_ok_that_is_lost_or_absent_is_a_regression():
    old = run_of([ok("a", n, 1) for n in (4, 5, 6)] + [result("a", 7, "wrong")])
    new = run_of([result("a", 4, "timeout"), ok("a", 7, 1), ok("b", 4, 1)])
    assert diff_runs(old, new).regressed
    assert report(old, new) == (
        "✗ a: ok → timeout on n=4 ✗ a: ok → absent on n=5..6 "
        "· a: wrong → ok on n=7 · b: absent → ok on n=4 Regression: 3 ok results lost."
    )


def test_puzzles_are_matched_by_their_contents_and_not_their_names():
    old, renamed = (run_of([ok("a", 4, 1, puzzle=name)]) for name in ("old.json", "new.json"))
    assert not diff_runs(old, renamed).changes
    assert diff_runs(
        old, replace(old, puzzles={"old.json": PuzzleRecord(4, ((0, 0),), ())})
    ).regressed


def test_changed_counts_solution_sets_and_statistics_are_shown():
    old = run_of([ok("a", 4, 1, digest="aa", stats={"nodes": 16}), ok("a", 5, 1)])
    new = run_of([ok("a", 4, 1, digest="bb", stats={"nodes": 32}), ok("a", 5, 1, count=9)])
    text = report(old, new)
    assert "a nodes 1 16 32 2.00×" in text
    assert "a: solutions aa → bb on n=4 ✗ a: count 10 → 9 on n=5" in text
    assert text.endswith("Regression: 2 confirmed answers changed.")


def test_another_machine_earns_a_warning():
    old = run_of(timed())
    assert diff_runs(old, old).warnings == ()
    (warning,) = diff_runs(old, replace(old, environment=Environment(cpu="Other"))).warnings
    assert "machines differ (cpu Example CPU -> Other" in warning


def test_every_version_that_changed_is_named_once():
    def run(ortools, numpy, old):
        solvers = {
            "a": SolverRecord(spec="cpsat", version=f"ortools {ortools}"),
            "b": SolverRecord(spec="b[python=x]", version=f"python-constraint {old}, Python 3.11"),
        }
        libraries = {"ortools": ortools, "numpy": numpy, "numba": "1"}
        return run_of(timed(), solvers=solvers, environment=Environment(libraries=libraries))

    assert diff_runs(run("9.1", "2.0", "1.3"), run("9.2", "2.1", "1.4")).versions == [
        "ortools 9.1 → 9.2",
        "numpy 2.0 → 2.1",
        "b: python-constraint 1.3, Python 3.11 → python-constraint 1.4, Python 3.11",
    ]
    assert "Version changed: numpy 2.0 → 3" in report(run("9", "2.0", "1"), run("9", "3", "1"))


def test_it_says_what_a_single_sample_cannot_show():
    assert "10% in 1 result of a: one sample needs 1.7×" in report(*[version(timed())] * 2)
    assert "Too few" not in report(*[version(timed(sizes=[7, 8]))] * 2)
    assert slowed(timed(sizes=[9]), timed(times=1.65, sizes=[9]), edited="a") == []
    assert slowed(timed(sizes=[9]), timed(times=1.75, sizes=[9]), edited="a") == ["a"]


def test_seeds_are_matched_one_by_one():
    old = run_of([ok("a", 4, 1, seed=0), result("a", 4, "gave-up", seed=1)])
    new = run_of([result("a", 4, "gave-up", seed=0), ok("a", 4, 1, seed=1)])
    assert not diff_runs(old, old).changes
    assert "ok → gave-up on n=4 seed 0" in report(old, new)


def test_runs_of_different_tasks_are_refused():
    with pytest.raises(InputError, match="task is all and the other's is count"):
        diff_runs(run_of(timed()), run_of(timed(), task="count"))


def test_users_text_cannot_command_the_terminal():
    assert report(hostile_run(), run_of([])).isprintable()
