"""From what a problem's function returns to an `Instance`, or to the reason that it is none."""

import hashlib
import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from math import prod
from types import SimpleNamespace
from typing import Any

import cloudpickle
import cpmpy as cp
import numpy as np
from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.utils import argval, get_bounds
from cpmpy.expressions.variables import _BoolVarImpl, _IntVarImpl
from cpmpy.transformations.get_variables import get_variables

from solvers.errors import brief
from solvers.modelling.instance import Array, Instance

MOST_VARIABLES = 10_000
MOST_CONSTRAINTS = 100_000
LARGEST_VALUE = 10**15
"""CPMpy adds in 64 bits."""

_UNNAMED = re.compile(r"[IB]V\d+")


class Unfit(Exception):
    """The model cannot serve as a problem. The message follows the problem's name."""


def pack(modelled: Any, n: int, *, sized: bool) -> Instance:
    is_pair = isinstance(modelled, tuple | list) and len(modelled) > 1
    if not (is_pair and isinstance(modelled[0], cp.Model)):
        what = "only a model" if isinstance(modelled, cp.Model) else brief(modelled)
        raise Unfit(f"returns {what}: return a CPMpy model and its variables, as in `model, x`")
    model, *returned = modelled
    if model.has_objective():
        raise Unfit("has an objective: only solutions are compared, so make it a constraint")
    constraints = list(_conjuncts(model.constraints))
    groups = [(shape, list(_leaves(group))) for group, shape in _groups(returned)]
    variables = _as_variables([each for _, group in groups for each in group], constraints)
    known = set(map(id, variables))
    used = _variables_in(constraints)
    helpers = [each for key, each in used.items() if key not in known]
    shapes = [shape for shape, _ in groups] + [(len(helpers),)] * bool(helpers)
    variables += helpers
    _require_within_limits(constraints, variables)
    arrays = _name(variables, shapes)
    _require_checkable(constraints, variables)

    bounds = tuple(range(each.lb, each.ub + 1) for each in variables)
    text = repr((arrays, bounds, [each.name for each in variables], _structure(constraints)))
    pickled = cloudpickle.dumps(
        (constraints, variables, (_BoolVarImpl.counter, _IntVarImpl.counter))
    )
    idle = tuple(each.name for each in variables if id(each) not in used and each.lb < each.ub)
    digest = hashlib.sha256(text.encode()).hexdigest()
    return Instance(n, digest, arrays, bounds, len(known), idle, sized, pickled)


def _conjuncts(constraints: Any) -> Iterator[Any]:
    for each in _leaves(constraints):
        if not isinstance(each, Expression):
            yield from [] if each else [BoolVal(False)]
        elif each.name == "and":
            yield from _conjuncts(each.args)
        else:
            yield each


def _leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list | tuple | np.ndarray):
        for each in nested.flat if isinstance(nested, np.ndarray) else nested:
            yield from _leaves(each)
    else:
        yield nested


def _groups(returned: Any) -> Iterator[tuple[Any, tuple[int, ...]]]:
    """Each array among the returned things, with its shape."""
    for each in returned.values() if isinstance(returned, Mapping) else returned:
        if (shape := _shape(each)) is None:
            yield from _groups(each)
        elif prod(shape):
            yield each, shape


def _shape(thing: Any) -> tuple[int, ...] | None:
    """`None` for a mapping, a ragged list, or a tuple that holds arrays."""
    if isinstance(thing, np.ndarray):
        return tuple(thing.shape)
    if not isinstance(thing, list | tuple):
        return None if isinstance(thing, Mapping) else ()
    inner, *others = {*map(_shape, thing)} or {()}
    is_array = inner is not None and not others and not (inner and isinstance(thing, tuple))
    return (len(thing), *(inner or ())) if is_array else None


def _as_variables(returned: list[Any], constraints: list[Any]) -> list[Any]:
    """An expression, a constant or a variable that came before gets a new variable equal to it."""
    variables: dict[int, Any] = {}
    for each in returned:
        if not isinstance(each, Expression | int | np.integer | np.bool_):
            raise Unfit(f"returns {brief(each)} among its variables")
        if type(each) not in (_BoolVarImpl, _IntVarImpl) or id(each) in variables:
            stand_in = cp.intvar(*map(int, get_bounds(each)))
            constraints.append(stand_in == each)
            each = stand_in
        variables[id(each)] = each
    return list(variables.values())


def _variables_in(constraints: list[Any]) -> dict[int, Any]:
    """By identity, where CPMpy would go by name."""
    found: dict[int, Any] = {}
    get_variables(constraints, SimpleNamespace(add=lambda each: found.setdefault(id(each), each)))
    return found


def _require_within_limits(constraints: list[Any], variables: list[Any]) -> None:
    if not variables:
        raise Unfit("has no variables")
    for what, some, most in (
        ("variables", variables, MOST_VARIABLES),
        ("constraints", constraints, MOST_CONSTRAINTS),
    ):
        if len(some) > most:
            raise Unfit(f"has {len(some):,} {what}: the most is {most:,}")
    names = set()
    for each in variables:
        if max(-each.lb, each.ub) > LARGEST_VALUE:
            raise Unfit(f"lets {each.name} run from {each.lb} to {each.ub}: the most is ±10^15")
        if each.name in names:
            raise Unfit(f"has two variables named {each.name}, which CPMpy would take for one")
        names.add(each.name)


def _name(variables: list[Any], shapes: list[tuple[int, ...]]) -> tuple[Array, ...]:
    """An array goes by its variables' name. Those that have none are named after their array."""
    taken = {each.name.partition("[")[0] for each in variables}
    spare = (name for k in count() for c in "xyz" if (name := f"{c}{k or ''}") not in taken)
    arrays, left = [], iter(variables)
    for shape in shapes:
        own = [next(left) for _ in range(prod(shape))]
        array = Array(own[0].name.partition("[")[0], shape)
        if _UNNAMED.fullmatch(array.name) or [*array.names()] != [each.name for each in own]:
            array = Array(next(spare), shape)
        for each, name in zip(own, array.names(), strict=True):
            each.name = name if _UNNAMED.fullmatch(each.name) else each.name
        arrays.append(array)
    return tuple(arrays)


def _require_checkable(constraints: list[Any], variables: list[Any]) -> None:
    for each in variables:
        each._value = bool(each.lb) if each.is_bool() else each.lb
    for constraint in constraints:
        with suppress(Exception):
            if constraint.is_bool() and argval(constraint) is not None:
                continue
        raise Unfit(f"has a constraint that CPMpy cannot evaluate: {str(constraint)[:80]}")
    for each in variables:
        each.clear()


def _structure(thing: Any) -> Any:
    """All of an expression, where its `repr` may abridge a table or leave out a user's code."""
    if isinstance(thing, list | tuple | np.ndarray):
        return [*map(_structure, thing.tolist() if isinstance(thing, np.ndarray) else thing)]
    if isinstance(thing, _IntVarImpl) or not isinstance(thing, Expression):
        return str(thing)
    is_own = not type(thing).__module__.startswith("cpmpy.")
    code = inspect.getattr_static(thing, "value").__code__ if is_own else None
    rule = code and (code.co_code, code.co_names, [c for c in code.co_consts if type(c) is int])
    return thing.name, _structure(thing.args), rule
