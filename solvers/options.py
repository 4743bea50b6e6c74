"""Checking a spec's options against what will receive them."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from solvers.errors import InputError, suggest
from solvers.notation.reading import Reading
from solvers.spec import Option, Spec

READING_OPTIONS: dict[str, tuple[Option, ...]] = {
    "gives": ("boards", "board", "count"),
    "via": ("return", "print"),
    "shape": ("columns", "pairs", "grid"),
    "base": (0, 1),
}


def parameters(receiver: Callable[..., Any]) -> list[inspect.Parameter] | None:
    """The parameters of a callable, or `None` if it is compiled and does not tell."""
    try:
        return list(inspect.signature(receiver).parameters.values())
    except (TypeError, ValueError):
        return None


def check_options(
    spec: Spec, accepted: Iterable[inspect.Parameter], also: Iterable[str] = ()
) -> None:
    """Refuse an option that is neither a parameter in `accepted` nor a name in `also`."""
    accepted = list(accepted)
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted):
        return
    known = [p.name for p in accepted if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    known += also
    for name in spec.options:
        if name not in known:
            raise InputError(f"unknown option {name!r} in {spec.text}: {suggest(name, known)}")


def split_reading(spec: Spec) -> tuple[Reading, Mapping[str, Option]]:
    """Part the options that say how to read a solver from those that are meant for it."""
    overrides: dict[str, Any] = {k: v for k, v in spec.options.items() if k in READING_OPTIONS}
    for name, value in overrides.items():
        if value not in READING_OPTIONS[name] or isinstance(value, bool | float):
            choices = " or ".join(map(str, READING_OPTIONS[name]))
            raise InputError(f"bad option {name}={value} in {spec.text}: {name} is {choices}")
    return Reading(**overrides), {k: v for k, v in spec.options.items() if k not in overrides}
