import csv
import io
import json
import shutil
import subprocess
from html import escape
from xml.etree import ElementTree

import msgspec
import pytest
from markdown_it import MarkdownIt

from harness.report import RUN_FORMATS, write_run, write_verification
from harness.results.run import Run
from harness.results.status import Status
from harness.results.verification import Grade, Verification
from solvers import InputError
from tests.harness.report.records import (
    HOSTILE,
    default_results,
    failing_run,
    hostile_run,
    ok,
    rendered,
    result,
    run_of,
    suite_run,
    verification,
)


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("format", RUN_FORMATS)
def test_every_format_takes_an_empty_run_odd_text_and_an_ascii_stream(format):
    undecodable = run_of([result("caf\udce9.py", 4, "error", message="\udcff")])
    for run in (run_of([]), hostile_run(), undecodable):
        out = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
        write_run(run, format, out)
        assert out.buffer.getvalue().decode().replace("\n", "").isprintable()


def test_an_unknown_format_gets_the_nearest_name():
    with pytest.raises(InputError, match="did you mean latex"):
        rendered(run_of([]), "latx")


def test_json_reads_back_as_the_same_run():
    assert msgspec.json.decode(rendered(hostile_run(), "json"), type=Run) == hostile_run()


def test_csv_has_a_row_of_plain_numbers_for_each_result():
    results = [ok("a", 12, 0.00001, stats={"nodes": 1e6}), result("b", 12, "error", message="x\ny")]
    first, second = csv_rows(rendered(run_of(results), "csv"))
    assert (first["count"], first["seconds"]) == ("14200", "0.00001")
    assert (first["stats.nodes"], second["stats.nodes"]) == ("1000000", "")
    assert (second["status"], second["seconds"], second["message"]) == ("error", "", "x")


def test_no_csv_cell_is_a_formula():
    cells = [cell for row in csv_rows(rendered(hostile_run(), "csv")) for cell in row.values()]
    assert "'=SUM(A1:A9)" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_markdown_renders_users_text_as_typed():
    html = (
        MarkdownIt().enable(["table", "strikethrough"]).render(rendered(hostile_run(), "markdown"))
    )
    for text in filter(str.isprintable, HOSTILE):
        assert f'<th style="text-align:right">{escape(text)}</th>' in html
    assert "<script>" not in html


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_with_booktabs_alone_and_fits_the_page(tmp_path):
    runs = run_of(default_results()), failing_run(), hostile_run(), suite_run(100), run_of([])
    tables = "\n".join(rendered(run, "latex") for run in runs)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\textwidth=6.5in\begin{document}"
        f"\n{tables}\n\\end{{document}}\n"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("Overfull") == 1 and "wider than" in rendered(hostile_run(), "latex")


def test_latex_is_one_tabular_with_whole_names_one_unit_and_the_best_in_bold():
    long = "cpsat[linearization_level=2,cp_model_presolve=false]"
    results = [ok("a", 8, 0.00025), ok(long, 8, 0.5), ok("a", 9, 12.0), ok(long, 9, 3.0)]
    text = rendered(run_of(results), "latex")
    assert text.count(r"\begin{tabular}") == 1 and "time (ms)" in text
    assert r"cpsat{[}linearization\_level=2,cp\_model\_presolve=false{]}" in text
    assert r"8 & 92 & \textbf{0.250} & 500 \\" in text
    assert r"9 & 352 & 12,000 & \textbf{3,000} \\" in text
    assert rendered(suite_run(100), "latex").count(r"\\") == 5


def test_a_counterexample_survives_json_and_csv():
    puzzle = {"n": 4, "blocked": [[0, 1]], "placed": []}
    document = json.loads(rendered(verification(), "json", write_verification))
    assert document["results"][1]["counterexample"] == puzzle
    rows = csv_rows(rendered(verification(), "csv", write_verification))
    assert [row["status"] for row in rows] == ["ok", "wrong", "timeout"]
    assert json.loads(rows[1]["counterexample"]) == puzzle


def test_junit_counts_wrong_answers_as_failures_and_limits_as_errors():
    suite = ElementTree.fromstring(rendered(verification(), "junit", write_verification))[0]
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "--block 0,1" in suite.findtext("testcase[@name='bad.py']/failure")


def test_junit_is_well_formed_whatever_the_text_and_fails_if_cut_short():
    texts = [*HOSTILE, "\x00\udcff\uffff]]>"]
    grades = [Grade(solver=t, status=Status.ERROR, message=f"{t}\n{t}") for t in texts]
    cut_short = Verification(seed=0, results=grades, complete=False)
    root = ElementTree.fromstring(rendered(cut_short, "junit", write_verification))
    assert root.get("errors") == str(len(texts) + 1)
    assert root.find("*/testcase").get("name") == HOSTILE[0]
