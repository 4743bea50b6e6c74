"""Checks on a built-in solver's options. Each failure is a one-line `ValueError`."""

from collections.abc import Collection

from solvers.errors import suggest


def one_of(option: str, value: object, known: Collection[str]) -> str:
    if isinstance(value, str) and value in known:
        return value
    raise ValueError(f"unknown {option} {value!r}: {suggest(str(value), known)}")


def whole_number(option: str, value: object, least: int, most: int | None = None) -> int:
    if type(value) is int and value >= least and (most is None or value <= most):
        return value
    span = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise ValueError(f"{option} must be a whole number {span}, not {value!r}")
