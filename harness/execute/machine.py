"""This machine: its cores and memory, and what a run records about it."""

import os
import platform
import re
import shlex
import socket
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil

from harness.results.run import Environment
from solvers.registry import BUILTINS, Library

_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_OURSELVES = Library("harness", ("queens-harness",))
_NUMPY = Library("numpy", ("numpy",))


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def machine_memory() -> int:
    """The machine's memory, or its container's if that is less."""
    sizes = [psutil.virtual_memory().total]
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(path).read_text()))
    return min(sizes)


def safe_memory(jobs: int) -> int:
    """A quarter of the machine's memory, or less if the jobs together would pass a half."""
    return machine_memory() // (2 * max(jobs, 2))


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
