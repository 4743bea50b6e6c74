"""A CPMpy constraint as a person would write it."""

import re
from typing import Any

_BRACKETED_NAME = re.compile(r"(?<!\w)\((\w+(?:\[[\d,]+\])?)\)")
_ADDED_NEGATIVE = re.compile(r"\+ (?:-(\d+)|\(-([\w\[\],]+)\))")


def spell(constraint: Any) -> str:
    """`q[1] - 1 != q[2]`, where CPMpy prints `((q[1]) + -1) != (q[2])`."""
    text = str(constraint)
    if constraint.name in ("==", "!=", "<", "<=", ">", ">="):
        left, right = (f"({side})" if _is_logical(side) else side for side in constraint.args)
        text = f"{left} {constraint.name} {right}"
    return _ADDED_NEGATIVE.sub(r"- \1\2", _BRACKETED_NAME.sub(r"\1", text))


def _is_logical(side: Any) -> bool:
    return hasattr(side, "is_bool") and bool(side.is_bool())
