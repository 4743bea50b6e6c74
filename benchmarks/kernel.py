"""Times `simd` on one thread beside a plain C bitboard count, and times its start-up.

    python benchmarks/kernel.py [--n 16 17] [--repeat 3] [--baseline OTHER.c]

Each round runs every contender, so that a machine whose speed drifts treats them alike. A sample
is the mean over at least a second of calls, since one short call sees only an instant.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tabulate import tabulate

from solvers import Puzzle, Task
from solvers.simd.solver import Simd

BASELINE = "C bitboard, count"
LEAST_SECONDS = 1.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--n", type=int, nargs="+", default=[16, 17], help="the board sizes")
    parser.add_argument("--repeat", type=int, default=3, help="the number of rounds")
    parser.add_argument(
        "--baseline",
        type=Path,
        default=Path(__file__).with_name("bitboard.c"),
        help="a C file or a program that takes n and prints the count",
    )
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    if not options.baseline.is_file():
        parser.error(f"there is no file {options.baseline}")

    with TemporaryDirectory() as scratch:
        baseline = build(options.baseline, Path(scratch))
        rows = [row for n in options.n for row in race(baseline, n, options.repeat)]
    headers = ["n", "work", "median CPU seconds", "× baseline", "best against best"]
    print(tabulate(rows, headers, "github", floatfmt=("", "", ".3f", ".1f", ".1f")), end="\n\n")

    headers = ["new process, n=8", "cold cache seconds", "warm cache seconds"]
    tasks: list[Task] = ["all", "count", "first"]
    print(tabulate(map(start_up, tasks), headers, "github", floatfmt=".2f"))


def build(baseline: Path, folder: Path) -> Path:
    if baseline.suffix != ".c":
        return baseline.resolve()
    program, compiler = folder / "baseline", os.environ.get("CC", "cc")
    subprocess.run([compiler, "-O3", "-march=native", baseline, "-o", program], check=True)
    return program


def race(baseline: Path, n: int, repeat: int) -> list[tuple[int, str, float, float, float]]:
    puzzle = Puzzle(n)
    best, portable = Simd(), Simd(path="portable")
    best.warm_up("count", puzzle)
    best.warm_up("all", puzzle)
    portable.warm_up("count", puzzle)
    contenders: dict[str, Callable[[], int]] = {
        BASELINE: lambda: int(subprocess.check_output([baseline, str(n)])),
        f"simd, count ({best.path})": partial(best.count, puzzle),
        "simd, count (portable)": partial(portable.count, puzzle),
        f"simd, list into arrays ({best.path})": lambda: sum(map(len, best.arrays(puzzle))),
    }

    samples: dict[str, list[float]] = {name: [] for name in contenders}
    counts = {}
    for _ in range(repeat):
        for name, count in contenders.items():
            started, calls = cpu_seconds(), 0
            while (spent := cpu_seconds() - started) < LEAST_SECONDS:
                counts[name], calls = count(), calls + 1
            samples[name].append(spent / calls)
        if len(set(counts.values())) > 1:
            sys.exit(f"the counts for n={n} differ: {counts}")
    seconds = {name: median(times) for name, times in samples.items()}
    least = {name: min(times) for name, times in samples.items()}
    return [
        (n, name, taken, seconds[BASELINE] / taken, least[BASELINE] / least[name])
        for name, taken in seconds.items()
    ]


def cpu_seconds() -> float:
    """Of this thread and of finished children. Other work disturbs it less than wall time."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.thread_time() + children.ru_utime + children.ru_stime


def start_up(task: Task) -> tuple[str, float, float]:
    """How long a new interpreter takes to be ready for `task`, the first time and the second."""
    script = f"from solvers import Puzzle, get; get('simd').warm_up({task!r}, Puzzle(8))"
    seconds = []
    with TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        for _ in range(2):
            started = time.perf_counter()
            subprocess.run([sys.executable, "-c", script], env=environment, check=True)
            seconds.append(time.perf_counter() - started)
    return task, seconds[0], seconds[1]


if __name__ == "__main__":
    main()
