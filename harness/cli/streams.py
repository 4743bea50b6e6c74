"""Standard output for results, and standard error for everything else."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar

from harness.results.status import Exit
from solvers.notation.terminal import encodable, printable

T = TypeVar("T")


def say(text: str) -> None:
    print(encodable(printable(text), sys.stderr), file=sys.stderr, flush=True)


def forget_stdout() -> None:
    """Once it is closed or full, keep Python from complaining again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_however_it_ends(work: Callable[[], T], show: Callable[[T], Exit]) -> Exit:
    """Show the results, or as many as there are if the work is interrupted or cut short."""
    from harness.workflows.session import CutShort, Interrupted

    try:
        return show(work())
    except (Interrupted, CutShort) as stop:
        show(stop.partial)
        raise


def deliver(write: Callable[[], object], code: Exit) -> Exit:
    """A reader that leaves early, as `head` does, must not turn a failure into exit 0."""
    try:
        write()
        sys.stdout.flush()
    except BrokenPipeError:
        forget_stdout()
    return code
