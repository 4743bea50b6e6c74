"""How a solver's answers are read, and the two ways in which reading fails."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Reading:
    """What is settled about a solver's answers. `None` means not yet."""

    gives: Literal["boards", "board", "count"] | None = None
    via: Literal["return", "print"] | None = None
    shape: Literal["columns", "pairs", "grid"] | None = None
    base: Literal[0, 1] | None = None

    def describe(self) -> str:
        """Say what was settled, as in "returns boards as columns counted from 1"."""
        if self.gives is None:
            return ""
        verb = "returns" if self.via == "return" else "prints"
        what = {"boards": "boards", "board": "one board", "count": "a count"}[self.gives]
        shapes = {"columns": " as columns", "pairs": " as (row, column) pairs", "grid": " as grids"}
        base = "" if self.base is None or self.shape == "grid" else f" counted from {self.base}"
        return f"{verb} {what}{shapes.get(self.shape or '', '')}{base}"


class Malformed(Exception):
    """The answer is wrong on its face: what should be a board is not one, or a total is off."""

    def __init__(self, message: str, *, size: int | None = None) -> None:
        super().__init__(message)
        self.size = size
        """The size that the board has instead of n, if that is what is wrong with it."""


class Unreadable(Exception):
    """There is no answer to judge: the output makes no sense, or answers another task."""
