"""Errors in what the user asked for, as opposed to faults of a solver."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad usage or a bad input file. The message is one line: the cause, and the fix."""


class Unavailable(ImportError):
    """A library is missing or broken. The message says how to install it."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """End an "unknown name" message with the nearest name, or else with all of them."""
    known = list(known)
    if nearest := get_close_matches(typed.lower(), known, n=1):
        return f"did you mean {nearest[0]}?"
    return f"choose from {', '.join(known)}" if known else "there are none"


def install_line(extra: str | None = None) -> str:
    """The command that installs the project, with an extra if given, from its source folder."""
    return f'pip install ".[{extra}]"' if extra else "pip install ."
