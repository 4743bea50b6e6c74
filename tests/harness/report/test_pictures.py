import json
import os
import re
import shutil
import subprocess
import sys
from html import unescape
from xml.etree import ElementTree

import pytest

from harness.report.pictures import Pictures
from solvers import InputError
from tests.harness.report.records import (
    default_results,
    failing_run,
    hostile_run,
    result,
    run_of,
    suite_run,
)

pytest.importorskip("matplotlib", reason="the report extra is not installed")
pytest.importorskip("jinja2", reason="the report extra is not installed")

from harness.report.page import write_page
from harness.report.plot import write_plot

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)


@pytest.mark.parametrize(
    ("run", "labels"),
    [
        (failing_run(), {"board size, n", "slow.py", "timeout, 60 s", "hit a limit", "1 ms"}),
        (suite_run(40), {"puzzles solved, of 40", "clingo"}),
        (suite_run(60, diagonals=True), {"excluded diagonals, d", "solvable", "100%"}),
        (run_of(default_results()[-6:]), {"n=12", "simd"}),
        (suite_run(3, [f"s{i}" for i in range(30)]), {"The best 12 of 30 solvers"}),
        (run_of([result("a", 9, "timeout")]), {"No result has a time"}),
        (hostile_run(), {"$x^$", "_%&\\#{}~^", "<script>alert(1)</script>"}),
    ],
    ids=["sizes", "suite", "diagonals", "one puzzle", "a crowd", "no times", "odd names"],
)
def test_each_kind_of_run_gets_its_own_plot(run, labels, tmp_path):
    write_plot(run, tmp_path / "plot.svg")
    root = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert labels <= {text.strip() for text in root.itertext()}


@pytest.mark.parametrize(("name", "magic"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_suffix_chooses_the_file_type(name, magic, tmp_path):
    write_plot(failing_run(), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_picture_that_could_not_be_made_is_refused_up_front(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"\.svg, \.png or \.pdf"):
        Pictures.checked(tmp_path / "a.gif", None, None)
    monkeypatch.setitem(sys.modules, "jinja2", None)
    Pictures.checked(tmp_path / "a.svg", None, None)
    with pytest.raises(InputError, match=re.escape('needs jinja2: pip install ".[report]"')):
        Pictures.checked(None, tmp_path / "a.html", None)


def test_checking_imports_nothing_heavy():
    code = (
        "import sys, harness.report, harness.report.pictures as p;"
        "p.Pictures.checked('a.svg', 'a.html', None);"
        "sys.exit(any(name in sys.modules for name in ('matplotlib', 'jinja2', 'tabulate')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_page_stands_alone_and_starts_with_the_verdict(tmp_path):
    write_page(failing_run(), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert re.findall(r"<h[12]>(?:<span.*span> )?(.*)</h", page) == [
        *("Failed", "Time", "Ranking", "Results", "Failures"),
        *("Search statistics and memory", "Environment"),
    ]
    assert "A 4 by 4 board" in page
    assert not re.search(r'<script|<link|src=|href="[^#]|url\([^#]', page)


# The frame is as wide as a phone, which a headless window cannot be made.
PHONE = """<iframe src="page.html" width="360" onload="
  const page = contentDocument, style = contentWindow.getComputedStyle(page.body);
  document.body.textContent = JSON.stringify({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scripts: page.scripts.length,
    plots: [...page.querySelectorAll('.plot')].filter(plot => plot.offsetHeight).length,
    background: style.backgroundColor,
    text: page.body.innerText,
  })"></iframe>"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_dark_phone_shows_users_text_as_text_without_scrolling_sideways(tmp_path):
    write_page(hostile_run(), tmp_path / "page.html")
    (tmp_path / "phone.html").write_text(PHONE)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--dump-dom",
        "--blink-settings=preferredColorScheme=0",
    ]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [CHROMIUM, *flags, f"--user-data-dir={tmp_path / 'profile'}", tmp_path / "phone.html"]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    seen = json.loads(unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert (seen["overflow"], seen["scripts"], seen["plots"]) == (0, 0, 1)
    assert seen["background"] == "rgb(22, 23, 26)"
    assert "Warning: <script>alert(1)</script>" in seen["text"]
    assert r"Likely cause: \x1b[31mred" in seen["text"]
