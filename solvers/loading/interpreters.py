"""The option `python=PATH`: another environment for a solver's worker to run in."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from solvers.errors import InputError

_ASK = "import sys; print('%d.%d' % sys.version_info[:2])"


def find_interpreter(given: str) -> str:
    """Its absolute path. Links are kept, as that is how an environment is told from its base."""
    path = Path(given).expanduser()
    if not (found := shutil.which(path / "bin/python" if path.is_dir() else path)):
        raise InputError(f"there is no Python at {given}: name an environment, or its bin/python")
    found = os.path.abspath(found)  # noqa: PTH100
    if (version := _version(found)) < (3, 11):
        what = f"is Python {'.'.join(map(str, version))}" if version else "is no working Python"
        raise InputError(f"{given} {what}: a worker needs Python 3.11 or later")
    return found


@cache
def _version(python: str) -> tuple[int, ...]:
    try:
        said = subprocess.check_output([python, "-c", _ASK], stderr=subprocess.DEVNULL, timeout=30)
        return tuple(map(int, said.split(b".")))
    except (OSError, ValueError, subprocess.SubprocessError):
        return ()
