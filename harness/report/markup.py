"""A comparison as Markdown or LaTeX, to paste into a README or a paper."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from harness.report.escaping import latex_text, markdown_text
from harness.report.screen import split_columns
from harness.report.summary import Summary, conclusion, failures, ranking_table, remarks
from harness.results.run import Run
from harness.results.wording import short_names

Rows = Sequence[Sequence[str]]

# What fits a page of the `article` class: a tabular breaks neither across nor down.
_LATEX_ROWS = 40
_LATEX_CHARACTERS = 78
_LATEX_NAME_WIDTH = 32


def markdown(run: Run) -> str:
    summary = Summary(run)
    blocks = [f"**{markdown_text(conclusion(summary))}**"]
    if summary.rows:
        blocks += [_pipes(_results(summary), 0), markdown_text(summary.footnote())]
    if ranking := ranking_table(summary):
        blocks += [_pipes([ranking.headings, *ranking.rows], 1), markdown_text(ranking.footnote)]
    blocks.append("\n".join(f"- {markdown_text(remark)}" for remark in remarks(run)))
    for failure in failures(run):
        blocks.append(f"**{markdown_text(failure.title)}**: {markdown_text(failure.summary)}")
        blocks.append(_code(failure.quotation))
        if failure.diagnosis:
            blocks.append(f"Likely cause: {markdown_text(failure.diagnosis)}")
        if drawing := failure.drawing():
            blocks += [f"{failure.caption}:", _code(drawing)]
        blocks += map(markdown_text, failure.footnotes)
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex(run: Run) -> str:
    """Tabulars to `\\input`, which need no package but booktabs."""
    summary = Summary(run)
    solvers = short_names(summary.solvers, _LATEX_NAME_WIDTH)
    comments = [conclusion(summary), summary.title, summary.footnote()]
    lines = [r"Needs \usepackage{booktabs}.", *map(latex_text, filter(None, comments))]
    blocks = ["\n".join(f"% {line}" for line in lines)]
    if summary.rows:
        puzzles = short_names([summary.label(puzzle) for puzzle in summary.rows], _LATEX_NAME_WIDTH)
        body = [[puzzles[label], *rest] for label, *rest in _results(summary)[1:]]
        for panel in _panels([[*summary.headings, *solvers.values()], *body]):
            blocks += _tabulars(panel, 0)
    if ranking := ranking_table(summary):
        body = [[place, solvers[solver], *rest] for place, solver, *rest in ranking.rows]
        blocks += _tabulars([ranking.headings, *body], 1)
    return "\n\n".join(blocks) + "\n"


def _results(summary: Summary) -> Rows:
    return [[*summary.headings, *summary.solvers]] + [
        [
            summary.label(puzzle),
            summary.answer(puzzle),
            *(summary.text(row.get(s)) for s in summary.solvers),
        ]
        for puzzle, row in summary.rows.items()
    ]


def _pipes(rows: Rows, names: int) -> str:
    heading, *body = ([markdown_text(text) for text in row] for row in rows)
    aligns = ["left" if column == names else "right" for column in range(len(heading))]
    return tabulate(body, heading, "pipe", colalign=aligns, disable_numparse=True)


def _code(lines: Sequence[str]) -> str:
    """Indented code has no fence for its contents to close."""
    return "\n".join(f"    {line}" for line in lines)


def _panels(rows: Rows) -> Sequence[Rows]:
    # A solver's name grows if its characters have to be spelled out.
    columns = zip(*rows, strict=True)
    widths = [max(len(ascii(name)) - 2, *map(len, cells)) + 2 for name, *cells in columns]
    return split_columns(rows, widths, _LATEX_CHARACTERS, fixed=2)


def _tabulars(rows: Rows, names: int) -> Iterator[str]:
    heading, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    aligns = "".join("l" if column == names else "r" for column in range(len(rows[0])))
    for start in range(0, len(body), _LATEX_ROWS):
        yield "\n".join(
            [
                rf"\noindent\begin{{tabular}}{{{aligns}}}",
                *(r"\toprule", heading, r"\midrule"),
                *body[start : start + _LATEX_ROWS],
                *(r"\bottomrule", r"\end{tabular}\medskip"),
            ]
        )


def _latex_cell(text: str) -> str:
    # A row that starts with a parenthesis would be read as an option of the rule above it.
    escaped = latex_text(text).replace(r"\textasciitilde{}", r"$\sim$")
    return f"{{}}{escaped}" if escaped.startswith("(") else escaped
