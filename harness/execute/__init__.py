"""Worker processes, limits, the clock, local jobs and the cluster."""

import os
import sys

from solvers.errors import InputError

# Here, because every command that runs a solver comes this way before any POSIX import fails.
if sys.platform == "win32" or not hasattr(os, "killpg"):
    raise InputError("solvers cannot be run on Windows itself: use WSL (wsl --install)")
