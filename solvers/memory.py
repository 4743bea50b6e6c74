"""The memory limit of this process, for a solver that can trade memory for time."""

from math import inf

limit: float = inf
"""In resident bytes. A worker sets it before each call."""


def spare_bytes() -> float:
    if limit == inf:
        return inf
    import psutil  # slow to import, and only workers have a limit

    return limit - psutil.Process().memory_info().rss
