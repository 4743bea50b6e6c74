"""Measure what `watch` costs a search that nobody traces, and the page's size and speed.

    python benchmarks/tracing.py [--repeat 200]

Each solver runs in turn with its own source less every `if watch:`, and the figure is the median
of the pairs' ratios. The page's times need Chromium.
"""

import argparse
import ast
import inspect
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from tabulate import tabulate

from solvers import Puzzle, Solver, get
from solvers.registry import BUILTINS

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

# Reading a pixel makes the browser paint what it has put off.
TIME_THE_LAST_STEPS = """() => {
  const press = (key) => document.body.dispatchEvent(
    new KeyboardEvent("keydown", { key, bubbles: true }));
  const probe = new OffscreenCanvas(1, 1).getContext("2d");
  press("End");
  const began = performance.now();
  for (let step = 0; step < 300; step++) {
    press("ArrowLeft");
    document.body.offsetHeight;
    for (const canvas of document.querySelectorAll("canvas")) probe.drawImage(canvas, 0, 0);
    probe.getImageData(0, 0, 1, 1);
  }
  return (performance.now() - began) / 300;
}"""


class WithoutWatch(ast.NodeTransformer):
    def visit_If(self, node: ast.If) -> ast.AST:
        is_for_watch = ast.unparse(node.test) in ("watch", "watch is not None")
        return ast.Pass() if is_for_watch else self.generic_visit(node)


def unwatchable(solver: Solver) -> Solver:
    tree = WithoutWatch().visit(ast.parse(inspect.getsource(sys.modules[solver.__module__])))
    names = {"__name__": "unwatchable"}
    exec(ast.unparse(tree), names)
    return names[type(solver).__name__]()


def seconds(solver: Solver, puzzle: Puzzle) -> float:
    """Without the set-up, which would hide the difference."""
    solutions = solver.solve(puzzle)
    began = time.process_time()
    for _ in solutions:
        pass
    return time.process_time() - began


def slowdown(name: str, repeat: int) -> float:
    pair, ratios = [get(name), unwatchable(get(name))], []
    for turn in range(repeat):
        times = {each: seconds(each, Puzzle(8)) for each in (pair if turn % 2 else pair[::-1])}
        ratios.append(times[pair[0]] / times[pair[1]])
    return median(ratios) - 1


def page_figures(solvers: str, folder: str) -> list[str]:
    path = Path(folder, f"{solvers}.html")
    command = ["-m", "harness", "trace", "--n", "8", "--solvers", solvers, "--html", str(path)]
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    figures = [solvers, f"{path.stat().st_size / 1e6:.2f} MB"]
    if chromium := shutil.which("chromium"):
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium, args=OFFLINE).new_page()
            page.goto(path.as_uri())
            figures.append(f"{page.evaluate(TIME_THE_LAST_STEPS):.1f} ms")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--repeat", type=int, default=200)
    repeat = parser.parse_args().repeat
    names = [name for name, entry in BUILTINS.items() if entry.has_watch]
    rows = [[name, f"{slowdown(name, repeat):+.1%}"] for name in names]
    print(tabulate(rows, ["solver", "slowdown at n=8"]), end="\n\n")
    with TemporaryDirectory() as folder:
        rows = [page_figures(solvers, folder) for solvers in ("marks", "array", "all")]
    print(tabulate(rows, ["solvers", "page of n=8", "a step, with the tree full"]))


if __name__ == "__main__":
    main()
