"""The bodies of the page's tables. A template is too slow for the cells of a large run."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from markupsafe import Markup

from harness.report.escaping import terminal_text
from harness.report.grid import MARKS, Grid
from harness.report.wording import plus_minus
from harness.results.ranking import spread
from harness.results.run import Result
from harness.results.status import Status

_KINDS = {status: "failed" if status.failed else "open" for status in Status} | {
    Status.OK: "ok",
    Status.SKIPPED: "skipped",
}


def result_rows(grid: Grid, labels: Mapping[str, str]) -> Markup:
    return _body(
        [
            _name(labels[puzzle]),
            _text(grid.answer(puzzle)),
            *(_result(grid, row.get(solver)) for solver in grid.solvers),
        ]
        for puzzle, row in grid.rows.items()
    )


def text_rows(rows: Iterable[Sequence[str]], *, names: int) -> Markup:
    """Rows of plain text, each headed by its cell in the column `names`."""
    return _body(
        [*map(_text, row[:names]), _name(row[names]), *map(_text, row[names + 1 :])] for row in rows
    )


def _body(rows: Iterable[Sequence[str]]) -> Markup:
    return Markup("\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows))


def _name(text: str) -> str:
    return f'<th scope="row" class="name"><span>{escape(terminal_text(text))}</span></th>'


def _text(text: str) -> str:
    return f"<td>{escape(terminal_text(text))}</td>"


def _result(grid: Grid, result: Result | None) -> str:
    """Only a time and a status go in here, so there is nothing of the user's to escape."""
    if result is None:
        return "<td></td>"
    doubt = f"<small>{text}</small>" if (text := plus_minus(spread(result))) else ""
    mark = f"<b>{MARKS[result.status]}</b>"
    return f'<td class="{_KINDS[result.status]}">{grid.text(result)} {mark}{doubt}</td>'
