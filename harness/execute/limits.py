"""What one call to a solver may use."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from solvers.errors import InputError

_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
_LEAST_MEMORY = 16 * 2**20
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True)
class Limits:
    timeout: float
    """Seconds, or infinity."""
    memory: int
    """Resident bytes of the worker's whole process tree."""


def parse_memory(size: int | str) -> int:
    """Bytes, from a number or from text such as `2G`, `512MB` or `1.5GiB`."""
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", str(size).strip().upper())
    if not parts:
        raise InputError(f"--memory {size} is not a size: write, say, 512M or 2G")
    limit = int(float(parts[1]) * _UNITS[parts[2]])
    if limit < _LEAST_MEMORY:
        raise InputError(f"--memory {size} is less than Python needs: write, say, 512M or 2G")
    return limit


def show_memory(size: int) -> str:
    unit = max((name for name in _UNITS if _UNITS[name] <= max(size, 1)), key=_UNITS.__getitem__)
    return f"{round(size / _UNITS[unit], 1):g} {unit}{'iB' if unit else 'bytes'}"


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
