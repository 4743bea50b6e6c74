"""Board sizes, written as `--n` takes them."""

from collections.abc import Iterable
from itertools import groupby


def show_sizes(sizes: Iterable[int]) -> str:
    """As in `4,6..9`."""
    ranked = enumerate(sorted(set(sizes)))
    runs = [[n for _, n in run] for _, run in groupby(ranked, key=lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
