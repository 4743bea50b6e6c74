"""In a real Jupyter kernel."""

import pytest

from harness.report.notebook import as_html
from tests.harness.report.records import hostile_run, suite_run

manager = pytest.importorskip("jupyter_client.manager")
pytest.importorskip("ipykernel")
pytest.importorskip("matplotlib")

SETUP = """
import harness, solvers
class Mine:
    def __init__(self, skip): self.skip = skip
    def solve(self, puzzle): return list(solvers.get("bitmask").solve(puzzle))[self.skip:]
run = harness.compare({"whole": Mine(0), "short": Mine(1), "b": "bitmask"}, [5, 6], repeat=1)
"""


@pytest.fixture(scope="module")
def cell():
    """Runs code, and gives what the notebook would show, by kind."""
    kernel, client = manager.start_new_kernel(kernel_name="python3", startup_timeout=120)

    def run(code):
        shown = {}
        reply = client.execute_interactive(
            code,
            timeout=120,
            output_hook=lambda said: shown.update(said["content"].get("data", {})),
        )
        assert reply["content"]["status"] == "ok", reply["content"].get("evalue")
        return shown

    try:
        run(SETUP)
        yield run
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def test_a_run_shows_as_its_table_and_has_a_short_repr(cell):
    shown = cell("run")
    assert "<table>" in shown["text/html"] and "short: wrong on n=5" in shown["text/html"]
    assert "Failed: short is wrong" in shown["text/plain"]
    assert cell("repr(run)")["text/plain"] == "'<Run of 3 solvers on 2 puzzles: failed>'"


def test_a_verification_shows_as_its_table(cell):
    assert (
        "1 of 2 solvers"
        in cell("v = harness.verify({1: Mine(0), 2: Mine(1)}, cases=3); v")["text/html"]
    )
    assert cell("list(v.to_pandas().status)")["text/plain"] == "['ok', 'wrong']"


def test_a_puzzle_shows_as_its_board(cell):
    assert cell("solvers.Puzzle(4, placed=[(0, 1)])")["image/svg+xml"].startswith("<svg")
    assert "image/svg+xml" not in cell("solvers.Puzzle(2, problem='latin')")


def test_a_run_becomes_a_data_frame_and_a_figure(cell):
    nodes = cell("run.to_pandas().query('solver == \"b\"')['stats.nodes'].tolist()")
    assert nodes["text/plain"] == "[53.0, 152.0]"
    assert "image/png" in cell("figure = run.plot(metric='nodes'); figure")
    assert cell("figure.axes[0].get_ylabel()")["text/plain"] == "'nodes'"


def test_users_text_stays_text_and_a_long_table_is_cut():
    assert "<script>" not in as_html(hostile_run()) and "\x1b" not in as_html(hostile_run())
    assert "40 more rows" in as_html(suite_run(100))
