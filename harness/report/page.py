"""A run as one HTML page that needs no script, font or network."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.report import wording
from harness.report.escaping import terminal_text
from harness.report.findings import VERDICTS, conclusion, failures, remarks
from harness.report.grid import Grid
from harness.report.league import league
from harness.report.page_rows import result_rows, text_rows
from harness.report.pictures import check_pictures, writing
from harness.report.plot import inline_svg
from harness.results.explanation import Explanation
from harness.results.run import Run
from solvers.notation.diagram import abbreviate
from solvers.notation.svg import draw_svg

_MOST_DETAIL_ROWS = 20_000
_PLOT_INCHES = {"wide": 8.4, "narrow": 4.0}


class Details(NamedTuple):
    """One solver's search statistics and memory, puzzle by puzzle."""

    solver: str
    gist: str
    headings: list[str]
    body: Markup


def write_page(run: Run, path: Path) -> None:
    check_pictures(None, path)
    grid = Grid(run)
    folder = wording.common_folder(grid.rows)
    labels = {puzzle: grid.label(puzzle.removeprefix(folder)) for puzzle in grid.rows}
    verdict, ranking = VERDICTS[run.exit_code], league(grid)
    plots = _PLOT_INCHES.items() if grid.passed else ()
    templates = Environment(
        loader=PackageLoader("harness.report"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html").render(
        grid=grid,
        verdict=verdict,
        grounds=conclusion(grid).removeprefix(f"{verdict}: "),
        warnings=run.warnings,
        plots={name: Markup(inline_svg(grid, inches)) for name, inches in plots},
        ranking=ranking,
        ranking_body=ranking and text_rows(ranking.rows, names=1),
        folder=folder,
        results_body=result_rows(grid, labels),
        remarks=remarks(run),
        failures=[(failure, _figure(failure)) for failure in failures(run)],
        details=list(_details(grid, labels)),
        environment=_environment(run),
    )
    with writing(path):
        path.write_text(page, encoding="utf-8")


def _as_text(value: object) -> object:
    """Jinja escapes markup, but would let control characters through."""
    return terminal_text(value) if type(value) is str else value


def _figure(failure: Explanation) -> Markup | None:
    if (scene := failure.scene) is None:
        return None
    svg = draw_svg(*scene)
    return Markup(svg) if svg else Markup("<pre>{}</pre>").format(abbreviate(*scene))


def _details(grid: Grid, labels: dict[str, str]) -> Iterator[Details]:
    most = max(1, _MOST_DETAIL_ROWS // max(1, len(grid.solvers)))
    for solver in grid.solvers:
        results = [row[solver] for row in grid.rows.values() if solver in row]
        if not (results := [r for r in results if r.stats or r.peak_bytes or r.cpu_seconds]):
            continue
        names = list(dict.fromkeys(name for result in results for name in result.stats))
        rows = [
            [
                labels[r.puzzle],
                wording.memory_size(r.peak_bytes) if r.peak_bytes else "",
                wording.duration(r.cpu_seconds) if r.cpu_seconds and r.seconds else "",
                *(wording.statistic(r.stats[name]) if name in r.stats else "" for name in names),
            ]
            for r in results[:most]
        ]
        peak = max(result.peak_bytes or 0 for result in results)
        gist = [f"peak memory {wording.memory_size(peak)}"] if peak else []
        gist += [wording.listing(names)] if names else []
        gist += [f"the first {most:,} puzzles (CSV has all)"] if len(results) > most else []
        headings = [grid.headings[0], "peak memory", "CPU time", *names]
        yield Details(solver, "; ".join(gist), headings, text_rows(rows, names=0))


def _environment(run: Run) -> list[tuple[str, str]]:
    machine, limits = run.environment, run.limits
    facts = {
        "Command": machine.command,
        "Started": machine.started,
        "Host": machine.host,
        "CPU": machine.cpu,
        "Cores": machine.cores,
        "Memory": machine.memory_bytes and wording.memory_size(machine.memory_bytes),
        "Platform": machine.platform,
        "Python": machine.python,
        "queens-harness": machine.harness,
        "Libraries": ", ".join(f"{name} {version}" for name, version in machine.libraries.items()),
        "Timeout": limits.timeout and f"{limits.timeout:g} s",
        "Memory limit": limits.memory and wording.memory_size(limits.memory),
        "Jobs": limits.jobs,
    }
    lines = [(name, str(fact)) for name, fact in facts.items() if fact]
    for name, solver in run.solvers.items():
        startup = solver.startup_seconds and f"starts in {wording.duration(solver.startup_seconds)}"
        parts = [solver.spec != name and solver.spec, solver.version, startup]
        if about := ", ".join(str(part) for part in parts if part):
            lines.append((name, about))
    return lines
