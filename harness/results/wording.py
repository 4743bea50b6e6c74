"""Numbers and names as people read them."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

_SMALL_UNITS = (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3))
_LISTED = 4


def figure(value: float) -> str:
    """Three significant digits, or all the whole ones."""
    return f"{value:,.{2 if value < 9.995 else 1 if value < 99.95 else 0}f}"


def duration(seconds: float) -> str:
    for name, size in _SMALL_UNITS:
        if seconds < size * 999.5:
            return f"{figure(seconds / size)} {name}"
    return f"{figure(seconds)} s"


def round_duration(seconds: float) -> str:
    """A duration without its trailing zeros, for the tick of an axis."""
    return re.sub(r"\.0+ ", " ", duration(seconds))


def memory_size(size: int) -> str:
    power = min(max(size.bit_length() - 1, 0) // 10, 4)
    return f"{round(size / 1024**power, 1):g} {('bytes', 'KiB', 'MiB', 'GiB', 'TiB')[power]}"


def times(ratio: float) -> str:
    return f"{figure(ratio)}×" if ratio >= 0.1 else f"{ratio:.2g}×"


def plus_minus(share: float | None) -> str:
    return "" if share is None else f"±{share:.0%}"


def statistic(value: float) -> str:
    return f"{value:,.0f}" if value % 1 == 0 or abs(value) >= 1000 else f"{value:.4g}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[str], most: int = _LISTED) -> str:
    """Join names as in "a, b and c", counting those that are too many to give."""
    names = list(names)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def puzzle_listing(names: Sequence[str]) -> str:
    """Like `listing`, but plain boards are written as for `--n`: "n=4,6..9"."""
    sizes = sorted(int(name[2:]) for name in names if name[:2] == "n=" and name[2:].isdecimal())
    if len(sizes) < len(names):
        return listing(names, 3)
    return f"n={show_sizes(sizes)}"


def common_folder(names: Collection[str]) -> str:
    """The folder, with its final slash, that several paths share."""
    start = os.path.commonprefix(list(names)) if len(names) > 1 else ""  # noqa: RUF071
    return "" if start.startswith(("cmd:", "cmd[")) else start[: start.rfind("/") + 1]


def short_names(names: Collection[str], width: int) -> dict[str, str]:
    """Drop the common folder and the middle of long names, unless two would then look alike."""
    folder = common_folder(names)
    whole = {name: name.removeprefix(folder) for name in names}
    for tail in (width * 2 // 3, width // 3):
        short = {
            name: f"{text[: width - tail - 1]}…{text[-tail:]}" if len(text) > width else text
            for name, text in whole.items()
        }
        if len(set(short.values())) == len(short):
            return short
    return whole


def show_sizes(sizes: Iterable[int]) -> str:
    """Board sizes as `--n` takes them: `4,6..9`."""
    ranked = enumerate(sorted(set(sizes)))
    runs = [[n for _, n in run] for _, run in groupby(ranked, key=lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
