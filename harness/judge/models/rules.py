"""A model's own constraints, applied to solutions. Each is asked for its value, untranslated."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.judge.answer import Fault
from harness.judge.boards import Boards
from harness.results.run import Evidence
from solvers.modelling.instance import Instance
from solvers.notation.constraints import spell
from solvers.puzzle import Puzzle, Square

_LONGEST = 300
_REMEMBERED = 1 << 14


class Rules:
    def __init__(self, puzzle: Puzzle) -> None:
        assert puzzle.instance is not None
        self._puzzle, self._bounds = puzzle, puzzle.bounds
        self._names, self._constraints = constraints_of(puzzle.instance)

    def fault(self, solution: Sequence[int]) -> Fault | None:
        """The first rule that it breaks."""

        def invalid(reason: str, *pairs: Square) -> Fault:
            return Fault(reason, Evidence("invalid", tuple(solution), pairs))

        for pair in enumerate(solution):
            name, value, own = self._names[pair[0]], pair[1], self._bounds[pair[0]]
            if value not in own:
                return invalid(f"{name} is {value}, but runs from {own[0]} to {own[-1]}", pair)
            if pair in self._puzzle.blocked:
                return invalid(f"{name} is {value}, which is blocked", pair)
        for variable, value in sorted(self._puzzle.placed):
            if (given := solution[variable]) != value:
                reason = f"{self._names[variable]} is {given}, but {value} is placed there"
                return invalid(reason, (variable, given))
        for each in self._constraints:
            if not each.holds(tuple(solution[variable] for variable in each.scope)):
                return invalid(f"it breaks {each}", *((v, solution[v]) for v in each.scope))
        return None

    def valid(self, solutions: Boards) -> NDArray[np.bool_]:
        """For each solution, whether it has no `fault`."""
        lows, highs = zip(*((own[0], own[-1]) for own in self._bounds), strict=True)
        good = np.asarray(((solutions >= lows) & (solutions <= highs)).all(axis=1))
        for variable, value in self._puzzle.blocked:
            good &= solutions[:, variable] != value
        for variable, value in self._puzzle.placed:
            good &= solutions[:, variable] == value
        for each in self._constraints:
            good[good] = each.holds_for(solutions[:, each.scope][good])
        return good


class Constraint:
    """Solutions differ far less on a few variables than on all, so answers are remembered."""

    _lock = threading.Lock()  # values live on the variables

    def __init__(self, expression: Any, scope: list[int], variables: list[Any]) -> None:
        self.scope, self._expression = scope, expression
        self._variables = [variables[each] for each in scope]
        self.holds = lru_cache(_REMEMBERED)(self._evaluate)

    def holds_for(self, rows: Boards) -> NDArray[np.bool_]:
        if not rows.size:
            return np.full(len(rows), not len(rows) or self.holds(()))
        keys = np.ascontiguousarray(rows).view(f"V{rows.itemsize * len(self.scope)}").ravel()
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        answers = [self.holds(tuple(row)) for row in rows[firsts].tolist()]
        return np.array(answers, np.bool_)[places]

    def _evaluate(self, values: tuple[int, ...]) -> bool:
        from cpmpy.expressions.utils import argval

        with self._lock:
            for variable, value in zip(self._variables, values, strict=True):
                variable._value = bool(value) if variable.is_bool() else value
            return bool(argval(self._expression))

    def __str__(self) -> str:
        text = spell(self._expression)
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


@lru_cache(maxsize=16)
def constraints_of(instance: Instance) -> tuple[list[str], list[Constraint]]:
    """The names of its variables, and its constraints."""
    from cpmpy.transformations.get_variables import get_variables

    expressions, variables = instance.unpack()
    number = {variable.name: index for index, variable in enumerate(variables)}
    scopes = (sorted(number[v.name] for v in get_variables(each)) for each in expressions)
    pairs = zip(expressions, scopes, strict=True)
    return list(number), [Constraint(*pair, variables) for pair in pairs]
