"""Options that are passed on to each library."""

import pytest

from solvers import GaveUp, InputError, Puzzle, Unsupported
from tests.solvers.test_conformance import brute_force, load

PUZZLES = [Puzzle(1), Puzzle(3), Puzzle(6), Puzzle(7, blocked=[(0, 0)], placed=[(3, 1)])]


@pytest.mark.parametrize(
    "spec",
    [
        *(f"cpsat[encoding=integers,order={o}]" for o in ("auto", "static", "middle", "fewest")),
        *(f"cpsat[encoding=booleans,order={o}]" for o in ("auto", "static", "middle")),
        "cpsat[linearization_level=2,search_branching=PORTFOLIO_SEARCH,seed=3]",
        *(f"pyconstraint[solver={name}]" for name in ("backtracking", "recursive")),
        "clingo[heuristic=vsids,restart_on_model=true,rand_freq=0.5,seed=1]",
        "pysat[restart=false,seed=2,conf_budget=100000]",
        "cpmpy[linearization_level=0,time_limit=99]",
    ],
)
def test_an_option_changes_no_answer(spec):
    solver = load(spec)
    for puzzle in PUZZLES:
        assert sorted(solver.solve(puzzle)) == brute_force(puzzle)
        assert solver.first(puzzle) in (brute_force(puzzle) or [None])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("cpsat[order=static]", "cpsat[order=middle]"),
        ("cpsat[order=auto]", "cpsat[order=auto,encoding=integers]"),
        ("cpsat[order=auto]", "cpsat[order=auto,permute_variable_randomly=true]"),
        ("pyconstraint[solver=backtracking]", "pyconstraint[solver=recursive,model=textbook]"),
        ("clingo", "clingo[sign_def=pos,heuristic=vsids]"),
        ("pysat[phase=0,lucky=0]", "pysat[phase=1,lucky=0]"),
    ],
)
def test_an_option_reaches_the_library(one, other):
    assert list(load(one).solve(Puzzle(8))) != list(load(other).solve(Puzzle(8)))


@pytest.mark.parametrize(
    "spec",
    [
        "cpsat[stop_after_first_solution=true]",
        "cpsat[enumerate_all_solutions=false]",
        "cpsat[max_number_of_conflicts=5]",
        "cpsat[stop_after_presolve=true]",
        "clingo[models=3]",
        "clingo[solve_limit=5]",
        "pysat[conf_budget=1]",
        "cpmpy[solution_limit=3]",
    ],
)
def test_a_search_that_is_stopped_early_gives_up(spec):
    with pytest.raises(GaveUp):
        list(load(spec).solve(Puzzle(8)))


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("cpsat[linearisation_level=1]", "did you mean linearization_level"),
        ("cpsat[encodng=integers]", "did you mean encoding"),
        ("cpsat[search_branching=fixed_search]", "did you mean FIXED_SEARCH"),
        ("cpsat[linearization_level=high]", "cannot be 'high'"),
        ("clingo[heuristc=vsids]", "did you mean heuristic"),
        ("clingo[heuristic=best]", "'best' invalid value"),
        ("pysat[restarts=0]", "did you mean restart"),
        ("pysat[engine=minisat22,restart=0]", "unknown option 'restart'"),
        ("cpmpy[time_limt=1]", "did you mean time_limit"),
        ("pyconstraint[solver=recursiv]", "did you mean recursive"),
        ("pyconstraint[seed=1]", "only for solver=minconflicts"),
    ],
)
def test_a_mistake_is_refused_as_the_solver_is_loaded(spec, complaint):
    with pytest.raises(InputError, match=complaint):
        load(spec)


def test_pyconstraint_has_a_seeded_local_search():
    def first(seed, n=8):
        return load(f"pyconstraint[solver=minconflicts,seed={seed}]").first(Puzzle(n))

    assert first(1) == first(1) != first(2) and first(1) in brute_force(Puzzle(8))
    with pytest.raises(GaveUp):
        first(0, n=3)
    with pytest.raises(Unsupported, match="--task first"):
        load("pyconstraint[solver=minconflicts]").solve(Puzzle(8))
