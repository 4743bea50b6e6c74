"""Naming the bug behind wrong answers to any problem, when the evidence shows it."""

from collections.abc import Iterable
from dataclasses import replace

from harness.judge.answer import Answer, Clues
from harness.judge.boards import BoardSet
from harness.judge.models.rules import Rules, constraints_of
from harness.results.run import Evidence
from solvers.modelling.instance import Instance

_IGNORED = "blocked or placed values are ignored: start from puzzle.domains or puzzle.model()"
_REUSED = "the same solution is repeated (is one list reused, not copied?)"


def diagnose(all_clues: Iterable[Clues]) -> str | None:
    """The causes that all of one solver's wrong answers point to."""
    first, *others = all_clues
    return ", or ".join(cause for cause in first if all(cause in each for each in others)) or None


def find_clues(answer: Answer, known: BoardSet, all_known: bool) -> Clues:
    if answer.outcome.board_repeated:
        return {_REUSED: 1}
    puzzle, sample = answer.puzzle, answer.sample
    if puzzle.plain or sample is None or Rules(puzzle).valid(sample).all():
        return {}
    plain = replace(puzzle, blocked=frozenset(), placed=frozenset())
    return {_IGNORED: 1} if Rules(plain).valid(sample).all() else {}


def blame_model(file: str, other: Instance, evidence: Evidence) -> str | None:
    """What in another model of the problem explains a solution that is lost, gained or repeated."""
    names, constraints = constraints_of(other)
    solution, helpers = evidence.board, names[len(evidence.board) :]
    if evidence.kind == "repeated":
        shown = ", ".join(helpers[:4]) + ", …" * (len(helpers) > 4)
        return f"a helper variable of {file} can take several values ({shown})" if helpers else None
    for name, value, own in zip(names, solution, other.bounds, strict=False):
        if value not in own:
            return f"{file} lets {name} run only from {own[0]} to {own[-1]}"
    for each in constraints:
        is_decided = all(variable < len(solution) for variable in each.scope)
        if is_decided and not each.holds(tuple(solution[variable] for variable in each.scope)):
            return f"{file} rules it out with {each}" if evidence.kind == "missing" else None
    if evidence.kind == "invalid":
        return f"nothing in {file} rules it out" if not helpers else None
    return None if helpers else f"{file} allows it, so the engine or CPMpy's translation lost it"
