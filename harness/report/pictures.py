"""Checks on `--plot` and `--html`, cheap enough to make before a long run starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from harness.report.escaping import terminal_text
from solvers.errors import InputError, install_line

PLOT_SUFFIXES = (".svg", ".png", ".pdf")


def check_pictures(plot: Path | None, html: Path | None) -> None:
    """Raise `InputError` unless both files could be made."""
    if plot is not None:
        if plot.suffix.lower() not in PLOT_SUFFIXES:
            name = terminal_text(str(plot))
            raise InputError(f"--plot {name}: end the name in .svg, .png or .pdf")
        _check("--plot", plot, "matplotlib")
    if html is not None:
        _check("--html", html, "matplotlib", "jinja2")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure that no check can foresee, such as a full disk, into one line."""
    try:
        yield
    except OSError as error:
        raise InputError(terminal_text(f"cannot write {path}: {error.strerror}")) from None


def _check(flag: str, path: Path, *libraries: str) -> None:
    if missing := [library for library in libraries if find_spec(library) is None]:
        raise InputError(f"{flag} needs {' and '.join(missing)}: {install_line('report')}")
    with writing(path):
        if path.is_dir():
            cause = "that is a folder; name a file"
        elif not path.parent.is_dir():
            cause = f"there is no folder {path.parent}; create it first"
        elif not os.access(path if path.exists() else path.parent, os.W_OK):
            cause = "you may not write there; choose another place"
        else:
            return
    raise InputError(terminal_text(f"{flag} {path}: {cause}"))
