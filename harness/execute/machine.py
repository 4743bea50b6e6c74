"""What a run records about where it was made."""

import platform
import re
import shlex
import socket
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from harness.execute.jobs import core_count
from harness.execute.limits import machine_memory
from harness.results.run import Environment
from solvers.registry import BUILTINS, Library

_OURSELVES = Library("harness", ("queens-harness",))
_NUMPY = Library("numpy", ("numpy",))


def harness_version() -> str | None:
    return _OURSELVES.version and _OURSELVES.version.split()[-1]


def describe_machine() -> Environment:
    libraries = [_NUMPY, *(entry.library for entry in BUILTINS.values() if entry.library)]
    versions = filter(None, (library.version for library in libraries))
    return Environment(
        harness=harness_version(),
        python=f"{platform.python_implementation()} {platform.python_version()}",
        platform=f"{platform.system()} {platform.release()} {platform.machine()}",
        cpu=_cpu_model(),
        cores=core_count(),
        memory_bytes=machine_memory(),
        host=socket.gethostname(),
        libraries=dict(version.split() for version in versions),
        command=shlex.join([Path(sys.orig_argv[0]).name, *sys.orig_argv[1:]]),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def _cpu_model() -> str:
    with suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            return model[1]
    return platform.processor() or platform.machine()
