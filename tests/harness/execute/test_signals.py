import json
import signal
from pathlib import Path

import psutil
import pytest

from tests.harness.support import alive, cli, notes, solver, start, wait_until

pytestmark = pytest.mark.usefixtures("sandbox")

STUBBORN = """
    if puzzle.n == 4:
        return _right(puzzle)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    _note("pids", subprocess.Popen(["sleep", "600"], start_new_session=True).pid)
    import ctypes
    ctypes.PyDLL(None).sleep(600)
"""


def stop(process, number):
    family = [child.pid for child in psutil.Process(process.pid).children(recursive=True)]
    process.send_signal(number)
    out, err = process.communicate(timeout=60)
    assert family
    wait_until(lambda: not any(map(alive, family)), seconds=20)
    return out, err


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL, signal.SIGHUP])
def test_no_worker_outlives_the_harness(number):
    process = start("compare", "--n", "4,5", "--solvers", "bitmask", solver(STUBBORN))
    wait_until(lambda: notes("pids"))
    stop(process, number)
    assert process.returncode == -number


def test_ctrl_c_shows_and_saves_what_had_finished():
    solvers = ["--solvers", "bitmask", solver(STUBBORN)]
    process = start("compare", "--n", "4,5", *solvers, "--save", "run.json", "--format", "json")
    wait_until(lambda: notes("pids"))
    out, err = stop(process, signal.SIGINT)
    run = json.loads(out)
    assert (process.returncode, run["complete"]) == (130, False)
    assert [(result["n"], result["status"]) for result in run["results"]] == [
        *[(4, "ok")] * 2,
        (5, "ok"),
    ]
    assert json.loads(Path("run.json").read_text()) == run
    assert "Traceback" not in err


def test_ctrl_c_reaches_a_run_that_is_inside_cp_sat():
    process = start("compare", "--n", "4,15", "--solvers", "cpsat", "--save", "run.json")
    wait_until(Path("run.json").exists)
    out, _ = stop(process, signal.SIGINT)
    assert process.returncode == 130
    assert "cpsat" in out


def test_the_users_files_do_not_replace_our_modules():
    for name in ("solvers.py", "random.py", "numpy.py"):
        Path(name).write_text("raise RuntimeError('imported')")
    assert cli("compare", "--n", 4, "--solvers", "bitmask").returncode == 0
