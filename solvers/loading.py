"""From a spec to a solver."""

from importlib import import_module
from typing import Any

from solvers.registry import lookup
from solvers.spec import parse_spec


def get(spec: str) -> Any:
    parsed = parse_spec(spec)
    module, _, name = lookup(parsed.target).target.partition(":")
    return getattr(import_module(module), name)(**parsed.options)
