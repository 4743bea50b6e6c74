"""Splitting a table that is too wide for a screen or a page."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def split_columns(
    rows: Sequence[Sequence[T]], widths: Sequence[int], room: int, fixed: int
) -> list[list[list[T]]]:
    """Make tables no wider than `room`, each starting with the first `fixed` columns."""
    room -= sum(widths[:fixed])
    panels, start = [], fixed
    for end in range(fixed + 1, len(widths) + 1):
        if end == len(widths) or sum(widths[start : end + 1]) > room:
            panels.append([[*row[:fixed], *row[start:end]] for row in rows])
            start = end
    return panels
