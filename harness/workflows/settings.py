"""The limits and the parallelism of a workflow, validated once for the commands and for Python."""

import math
from dataclasses import dataclass
from typing import Self

from harness.execute.jobs import core_count
from harness.execute.limits import Limits, parse_memory, safe_memory
from solvers.errors import InputError, suggest
from solvers.protocol import TASKS

_MOST_JOBS = 1024


@dataclass(frozen=True)
class Settings:
    limits: Limits
    witness_limits: Limits
    jobs: int
    scheduler: str | None

    @classmethod
    def of(
        cls,
        timeout: float | None,
        witness_timeout: float | None,
        memory: int | str | None,
        jobs: int | None,
        scheduler: str | None = None,
    ) -> Self:
        """`None` means no time limit, a safe share of the memory, and every core."""
        jobs = core_count() if jobs is None else whole_number("--jobs", jobs, least=1)
        if jobs > _MOST_JOBS:
            raise InputError(f"--jobs {jobs} is too many: the most is {_MOST_JOBS}")
        size = safe_memory(jobs) if memory is None else parse_memory(memory)
        return cls(
            Limits(_seconds("--timeout", timeout), size),
            # A limit that is meant to test a solver should not stop the one that judges it.
            Limits(_seconds("--witness-timeout", witness_timeout), max(size, safe_memory(jobs))),
            jobs,
            scheduler,
        )


def whole_number(flag: str, value: int, least: int) -> int:
    if not isinstance(value, int) or value < least:
        raise InputError(f"{flag} must be a whole number, {least} or more, not {value!r}")
    return value


def check_task(task: str) -> None:
    if task not in TASKS:
        raise InputError(f"unknown task {task!r}: {suggest(str(task), TASKS)}")


def _seconds(flag: str, value: float | None) -> float:
    if value is None:
        return math.inf
    if not isinstance(value, int | float) or not value > 0:
        raise InputError(f"{flag} must be a number of seconds above 0, not {value!r}")
    return float(value)
