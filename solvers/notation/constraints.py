"""A CPMpy constraint as a person would write it."""

import re
from typing import Any

_BRACKETED_NAME = re.compile(r"(?<!\w)\((\w+(?:\[[\d,]+\])?)\)")
_LONG_TABLE = re.compile(r"(?<!\w)\[[-\d,\[\] ]{40,}\]")
_ADDED_NEGATIVE = re.compile(r"\+ (?:-(\d+)|\(-([\w\[\],]+)\))")


def spell(constraint: Any) -> str:
    """`q[1] - 1 != q[2]`, where CPMpy prints `((q[1]) + -1) != (q[2])`."""
    text, name = str(constraint), getattr(constraint, "name", None)
    if name in ("==", "!=", "<", "<=", ">", ">="):
        left, right = (f"({side})" if _is_logical(side) else side for side in constraint.args)
        text = f"{left} {constraint.name} {right}"
    elif name in ("or", "and"):
        parts = (f"({spell(a)})" if _is_compound(a) else spell(a) for a in constraint.args)
        return f" {constraint.name} ".join(parts)
    text = re.sub(r",(?! |[\d,]*\])", ", ", _LONG_TABLE.sub("[…]", text))
    return _ADDED_NEGATIVE.sub(r"- \1\2", _BRACKETED_NAME.sub(r"\1", text))


def _is_compound(part: Any) -> bool:
    return getattr(part, "name", None) in ("or", "and", "->")


def _is_logical(side: Any) -> bool:
    return hasattr(side, "is_bool") and bool(side.is_bool())
