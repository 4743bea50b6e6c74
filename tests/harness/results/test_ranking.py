import pytest

from harness.results.metric import spread
from harness.results.ranking import Score, rank, scores
from tests.harness.report.records import ok, result, run_of


def places(*results, **fields):
    return [(s.place, s.solver, s.ratio) for s in rank(run_of(results, **fields))]


def test_solvers_are_ranked_by_total_time_with_ratios_to_the_winner():
    results = ok("a", 4, 1), ok("a", 5, 11), ok("b", 4, 2), ok("b", 5, 2)
    assert places(*results) == [(1, "b", 1), (2, "a", 3)]


def test_overlapping_samples_are_a_tie():
    standings = rank(run_of([ok("a", 4, 1, 2, 3), ok("b", 4, 2.5, 3, 4), ok("c", 4, 3.5, 4, 5)]))
    assert [(s.place, s.tied) for s in standings] == [(1, True), (1, True), (3, False)]


def test_one_hiccup_neither_makes_a_tie_nor_widens_the_spread():
    hiccup = ok("a", 4, 0.9, 0.9, 1, 1.1, 50)
    assert places(hiccup, ok("b", 4, 2, 2, 2)) == [(1, "a", 1), (2, "b", 2)]
    assert spread(hiccup) == pytest.approx(0.1)


def test_single_samples_have_no_spread_and_tie_when_close():
    assert spread(ok("a", 4, 1)) is None
    assert [place for place, _, _ in places(ok("a", 4, 1), ok("b", 4, 1.02))] == [1, 1]


@pytest.mark.parametrize("status", ["wrong", "disputed", "error"])
def test_a_solver_that_failed_anywhere_is_not_ranked(status):
    results = ok("cheat", 4, 0.1), result("cheat", 5, status), ok("a", 4, 1), ok("a", 5, 1)
    assert places(*results) == [(1, "a", 1)]
    assert scores(run_of(results))["cheat"].par2 is None


def test_passing_only_the_small_boards_neither_wins_nor_narrows_the_contest():
    small = ok("small", 4, 0.5), result("small", 12, "timeout")
    others = ok("a", 4, 1), ok("a", 12, 39), ok("b", 4, 2), ok("b", 12, 8)
    assert places(*small, *others) == [(1, "b", 1), (2, "a", 4), (3, "small", 0.25)]


def test_solvers_with_no_puzzle_in_common_have_no_ratio_and_no_tie():
    standings = rank(run_of([ok("a", 4, 1), ok("b", 5, 1)]))
    assert [(s.ratio, s.tied) for s in standings] == [(None, False)] * 2


def test_a_run_cut_short_does_not_reward_going_first():
    results = ok("a", 4, 2), ok("b", 4, 1), ok("a", 5, 2)
    assert places(*results, complete=False) == [(1, "b", 1), (2, "a", 2)]


def test_par2_charges_twice_the_timeout_for_whatever_was_not_solved():
    unsolved = result("a", 6, "timeout"), result("a", 7, "gave-up")
    run = run_of([ok("a", 4, 1), ok("a", 5, 3), *unsolved])
    assert scores(run) == {"a": Score("a", solved=2, tried=4, limits_hit=1, seconds=4, par2=61)}
