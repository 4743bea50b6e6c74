"""A puzzle as the textbooks see it: variables, their domains, and a predicate for each scope."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from operator import itemgetter
from typing import Any, Self

from cpmpy.expressions.core import Comparison
from cpmpy.expressions.utils import argval
from cpmpy.transformations.get_variables import get_variables

from solvers.notation.constraints import spell
from solvers.protocol import Solution
from solvers.puzzle import Puzzle
from solvers.steps import Watch

Domains = list[tuple[int, ...]]
ORDERS = ("static", "fewest")
"""Which variable goes next: the first that has no value, or the one with the smallest domain."""

_REMEMBERED = 1 << 14


class Constraint:
    """All that a model says of some variables. `holds(pick(values))` is one check."""

    def __init__(self, scope: tuple[int, ...], variables: Sequence[Any], parts: list[Any]) -> None:
        self.scope = scope
        self.pick: Callable[[Sequence[Any]], Any] = itemgetter(*scope) if scope else tuple
        self.holds = lru_cache(_REMEMBERED)(lambda values: self.broken_by(values) is None)
        self._variables, self._parts = [variables[each] for each in scope], parts

    def broken_by(self, values: Sequence[int]) -> Any:
        """The first of its parts that these values of its scope break, if any."""
        for variable, value in zip(self._variables, values, strict=True):
            variable._value = bool(value) if variable.is_bool() else value
        return next((part for part in self._parts if not argval(part)), None)

    def blame(self, values: Sequence[int] | Mapping[int, int]) -> tuple[str, tuple[int, ...]]:
        """For a `Watch`: why these values of all the variables break it, and whose they are."""
        return f"breaks {spell(self.broken_by([values[each] for each in self.scope]))}", self.scope

    def blame_others(self, variable: int) -> tuple[str, tuple[int, ...]]:
        """For a `Watch`: why a value that has no support must go."""
        names = (str(each) for each in self._variables)
        others = (name for name, at in zip(names, self.scope, strict=True) if at != variable)
        return f"no support in {', '.join(others)}", self.scope


@dataclass(frozen=True)
class Network:
    domains: Domains
    """Without the values that break a constraint on that variable alone."""
    constraints: list[Constraint]
    """Those on two or more variables, in order of their scopes."""

    @classmethod
    def of(cls, puzzle: Puzzle, watch: Watch | None = None) -> Self:
        domains = list(puzzle.domains)
        model, variables = puzzle.model()
        number = {variable.name: index for index, variable in enumerate(variables)}
        parts = defaultdict(list)
        for part in _split(model.constraints):
            parts[tuple(sorted(number[each.name] for each in get_variables(part)))].append(part)
        constraints = []
        for scope in sorted(parts):
            constraint = Constraint(scope, variables, parts[scope])
            if len(scope) > 1:
                constraints.append(constraint)
            elif scope:
                variable, kept = scope[0], []
                for value in domains[variable]:
                    if constraint.holds((value,)):
                        kept.append(value)
                    elif watch:
                        watch("prune", variable, value, *constraint.blame({variable: value}))
                domains[variable] = tuple(kept)
            elif not constraint.holds(()):
                domains[0] = ()
        return cls(domains, constraints)

    def by_variable(self) -> list[list[Constraint]]:
        """The constraints on each variable."""
        found: list[list[Constraint]] = [[] for _ in self.domains]
        for constraint in self.constraints:
            for variable in constraint.scope:
                found[variable].append(constraint)
        return found

    def allows(self, solution: Solution) -> bool:
        is_within = all(map(tuple.__contains__, self.domains, solution))
        return is_within and all(each.holds(each.pick(solution)) for each in self.constraints)


def next_variable(order: str, domains: Domains, free: set[int]) -> int:
    return min(free, key=None if order == "static" else lambda each: (len(domains[each]), each))


def _split(constraints: Sequence[Any]) -> Iterator[Any]:
    """An all-different becomes its pairs, which can be checked as soon as two have values."""
    for each in constraints:
        if isinstance(each, list):
            yield from _split(each)
        elif each.name == "alldifferent" and len(each.args) > 1:
            yield from (Comparison("!=", *pair) for pair in combinations(each.args, 2))
        else:
            yield each
