"""Made-up runs and verifications for the tests of reports, ranking and diffs."""

import io
import random
from statistics import median

from harness.report import write_run
from harness.results.run import (
    Environment,
    Evidence,
    LimitsRecord,
    PuzzleRecord,
    Result,
    Run,
    SolverRecord,
)
from harness.results.status import Status
from harness.results.verification import Grade, Verification

COUNTS = {4: 2, 5: 10, 6: 4, 7: 40, 8: 92, 9: 352, 10: 724, 11: 2680, 12: 14200}
AT_TWELVE = {
    "marks": 4.1,
    "array": 9.8,
    "bitmask": 0.52,
    "simd": 0.004,
    "cpsat": 7.7,
    "pyconstraint": 12.5,
}
HOSTILE = (
    "<script>alert(1)</script>",
    "=SUM(A1:A9)",
    "a|b",
    "_%&\\#{}~^",
    "$x^$",
    "[bold]red[/bold]",
    "\x1b[31mred\x07\x9b\u202e",
    "(ü--女王)",
)
ATTACK = Evidence("invalid", (1, 3, 2, 0), ((1, 3), (2, 2)))


def ok(solver, n, *samples, puzzle=None, **fields):
    fields = {"count": COUNTS.get(n, 1), "confirmed_by": "OEIS A000170"} | fields
    return result(solver, n, "ok", puzzle, seconds=median(samples), samples=samples, **fields)


def result(solver, n, status, puzzle=None, **fields):
    return Result(puzzle=puzzle or f"n={n}", n=n, solver=solver, status=Status(status), **fields)


def run_of(results, **fields):
    defaults = {
        "task": "all",
        "complete": True,
        "environment": Environment(python="3.11.7", cpu="Example CPU", cores=2, host="here"),
        "limits": LimitsRecord(timeout=60),
        "solvers": {r.solver: SolverRecord(spec=r.solver) for r in results},
        "puzzles": {r.puzzle: PuzzleRecord(r.n, (), ()) for r in results},
    }
    return Run(results=list(results), **defaults | fields)


def default_results(solvers=tuple(AT_TWELVE)):
    results = []
    for n in COUNTS:
        for solver in solvers:
            seconds = AT_TWELVE[solver] / 4.6 ** (12 - n) + 4e-6
            factors = (1,) if seconds > 0.3 else (0.96, 0.99, 1, 1.03, 1.2)
            figures = {"stats": {"nodes": 5**n // 190}, "peak_bytes": 40_000_000 + n * 10**6}
            results.append(ok(solver, n, *(seconds * f for f in factors), **figures))
    return results


def failing_run():
    results = default_results(["bitmask", "simd"])
    for n in COUNTS:
        board = ATTACK.board + tuple(range(4, n))
        results.append(
            result(
                "mine.py",
                n,
                "wrong",
                message=f"board {n} has queens at 1,3 and 2,2 on one diagonal",
                diagnosis="one diagonal direction is not checked",
                evidence=Evidence("invalid", board, ATTACK.marked),
            )
        )
        trace = "IndexError: list index out of range\ncrash.py, line 7: return rows[n]"
        results.append(result("crash.py", n, "error", message=trace))
        if n < 9:
            results.append(ok("slow.py", n, 7.0 ** (n - 7)))
        elif n == 9:
            results.append(result("slow.py", n, "timeout", message="stopped after 60 s"))
        else:
            results.append(result("slow.py", n, "skipped", message="it hit a limit on n=9"))
    return run_of(sorted(results, key=lambda r: r.n))


def hostile_run():
    results = []
    for text in HOSTILE:
        results.append(ok(text, 4, 0.1, 0.2, puzzle=text, stats={text: 1}, confirmed_by=text))
        words = {"message": f"{text}\n{text}", "diagnosis": text, "evidence": ATTACK}
        results.append(result(f"{text}2", 4, "wrong", text, **words))
    solvers = {r.solver: SolverRecord(spec=r.solver, notes=(r.solver,)) for r in results}
    environment = Environment(command=" ".join(HOSTILE))
    return run_of(results, solvers=solvers, warnings=HOSTILE, environment=environment)


def suite_run(puzzles=30, solvers=("forward", "cpsat", "clingo"), diagonals=False):
    dice, results = random.Random(0), []
    for index in range(puzzles):
        d = index % 20 if diagonals else None
        name = f"suites/diag-{index // 20}.param@{d}" if diagonals else f"suites/b-{index}.param"
        count = int(dice.gauss(10, 2) > index % 20)
        for rank, solver in enumerate(solvers):
            seconds = dice.lognormvariate(rank % 3 - abs(index % 20 - 10) / 3, 1.5)
            if seconds > 60:
                stopped = {"message": "stopped after 60 s", "diagonals": d}
                results.append(result(solver, 28, "timeout", name, **stopped))
            else:
                fields = {"count": count, "diagonals": d, "confirmed_by": "forward"}
                results.append(ok(solver, 28, seconds, puzzle=name, **fields))
    return run_of(results, task="first")


def verification():
    grades = [
        Grade(solver="good.py", status=Status.OK, cases=208, message="n=1..8 and 200 puzzles"),
        Grade(
            solver="bad.py",
            status=Status.WRONG,
            cases=14,
            message="it put a queen on the blocked square 0,1",
            counterexample=PuzzleRecord(4, ((0, 1),), ()),
            task="all",
            diagnosis="blocks are ignored",
            evidence=Evidence("invalid", (1, 3, 0, 2), ((0, 1),)),
            reproduce="queens-harness compare --solvers bad.py --n 4 --block 0,1" + " 3,3" * 20,
        ),
        Grade(solver="hang.py", status=Status.TIMEOUT, message="stopped after 5 s"),
    ]
    return Verification(seed=0, results=grades)


def rendered(record, format="table", write=write_run):
    out = io.StringIO()
    write(record, format, out)
    return out.getvalue()
