"""The memory limit of this process, for a solver that can trade memory for time."""

from math import inf

limit: float = inf
"""In resident bytes. A worker sets it before each call."""
