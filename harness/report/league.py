"""The ranking as rows of text, with the PAR-2 summary if the run is a suite."""

from dataclasses import dataclass

from harness.report.grid import Grid
from harness.report.wording import duration, times
from harness.results.ranking import Standing, scores


@dataclass(frozen=True)
class League:
    headings: list[str]
    rows: list[list[str]]
    """Each row starts with the place and the solver."""
    footnote: str


def league(grid: Grid) -> League | None:
    """Lay out the ranking, unless there is neither a contest nor a suite to sum up."""
    standings = grid.standings
    if not grid.is_suite and len(standings) < 2:
        return None
    tally, barred = scores(grid.run), grid.disqualified
    ranked = {standing.solver: standing for standing in standings}
    uneven = len({standing.solved for standing in standings}) > 1
    rows = []
    for solver in dict.fromkeys([*ranked, *(tally if grid.is_suite else ())]):
        standing, score = ranked.get(solver), tally[solver]
        row = {"#": _place(standing), "solver": solver}
        if grid.is_suite or uneven:
            row["solved"] = f"{score.solved:,}/{len(grid.rows):,}"
        if grid.is_suite:
            row["limits hit"] = f"{score.limits_hit:,}"
            row["total"] = duration(score.seconds) if score.solved and solver not in barred else ""
            row["PAR-2"] = "" if score.par2 is None else duration(score.par2)
        elif standing:
            row["total"] = duration(standing.timing.seconds)
        row["ratio"] = times(standing.ratio) if standing and standing.ratio else ""
        rows.append(row)

    notes = []
    if any(standing.tied for standing in standings):
        notes.append("= marks a tie: the samples overlap.")
    if uneven:
        notes.append("Most solved comes first; a ratio covers only puzzles that both passed.")
    if grid.is_suite and (timeout := grid.run.limits.timeout):
        notes.append(f"PAR-2 is the mean time, with {2 * timeout:g} s for each puzzle not solved.")
    if barred:
        notes.append("A solver that failed anywhere is not ranked.")
    return League(list(rows[0]), [list(row.values()) for row in rows], " ".join(notes))


def _place(standing: Standing | None) -> str:
    return f"{'=' * standing.tied}{standing.place}" if standing else "–"
