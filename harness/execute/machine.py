"""This machine: its cores and memory, and what a run records about it."""

import os
import platform
import re
import shlex
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import psutil

from harness.results.run import Environment
from solvers.registry import BUILTINS, Library

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_OURSELVES = Library("harness", ("queens-harness",))
_NUMPY = Library("numpy", ("numpy",))


def core_count() -> int:
    """The cores that this process may use, or its container's quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [*_limits("cpu", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return max(1, min([cores or 1, *(quota // period for quota, period in quotas)]))


def machine_memory() -> int:
    """The machine's memory, or its container's if that is less."""
    limits = [*_limits("memory", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([psutil.virtual_memory().total, *(size for (size,) in limits)])


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in some files, for each cgroup from ours up to the root that sets a limit."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            for group in (own := Path(path.lstrip("/")), *own.parents):
                with suppress(OSError, ValueError):  # no limit is "max" in version 2, and -1 in 1
                    folder = _CGROUPS / (controllers and controller) / group
                    words = [w for file in files for w in (folder / file).read_text().split()]
                    if min(numbers := list(map(int, words))) > 0:
                        yield numbers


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
