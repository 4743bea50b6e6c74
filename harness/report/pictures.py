"""Checks on `--plot` and `--html`, cheap enough to make before a long run starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from harness.report.escaping import terminal_text
from solvers.errors import InputError, install_line

PLOT_SUFFIXES = (".svg", ".png", ".pdf")


def check_pictures(plot: Path | None, html: Path | None) -> None:
    """Raise `InputError` for an unknown kind of plot, or for a library that is missing."""
    if plot is not None:
        if plot.suffix.lower() not in PLOT_SUFFIXES:
            name = terminal_text(str(plot))
            raise InputError(f"--plot {name}: end the name in .svg, .png or .pdf")
        _require("--plot", "matplotlib")
    if html is not None:
        _require("--html", "matplotlib", "jinja2")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure that no check can foresee, such as a full disk, into one line."""
    try:
        yield
    except OSError as error:
        raise InputError(terminal_text(f"cannot write {path}: {error.strerror}")) from None


def _require(flag: str, *libraries: str) -> None:
    if missing := [library for library in libraries if find_spec(library) is None]:
        raise InputError(f"{flag} needs {' and '.join(missing)}: {install_line('report')}")
