"""Folders in which a submission is built and run, so that its files land nowhere."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path

VARIABLE = "QUEENS_HARNESS_SCRATCH"
"""Names a worker's scratch folder, which its owner removes however the worker ends."""


@cache
def root() -> Path:
    return Path(os.environ.get(VARIABLE) or _own_root().name)


def new_folder(source: str, *homes: Path) -> Path:
    """A folder with a copy of each file in `homes` that the source names, as it may read those."""
    folder = Path(tempfile.mkdtemp(dir=root(), prefix="run-"))
    for entry in (entry for home in homes for entry in _entries(home)):
        with suppress(OSError):
            if entry.name in source and entry.is_file():
                shutil.copyfile(entry, folder / entry.name)
    return folder


def in_place_of_current(source: str, home: Path) -> Path:
    """A `new_folder` from which all else in the current folder can still be reached."""
    folder = new_folder(source, home, Path.cwd())
    for entry in _entries(Path.cwd()):
        with suppress(OSError):
            (folder / entry.name).symlink_to(entry)
    return folder


@contextmanager
def inside(folder: Path | None) -> Iterator[None]:
    """Only a worker changes folder: the caller of `solvers.get` keeps its own."""
    with chdir(folder) if folder and VARIABLE in os.environ else nullcontext():
        yield


@cache
def _own_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="queens-harness-")


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return list(folder.iterdir())
    return []
