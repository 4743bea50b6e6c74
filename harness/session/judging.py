"""From answers to verdicts, calling a built-in solver as a witness where they settle nothing."""

from collections.abc import Collection, Sequence

from harness.judge.answer import Answer
from harness.judge.verdict import Judge, Verdict
from harness.results.status import Status
from harness.session.call import Call
from harness.session.session import Session
from solvers.advice import suited
from solvers.loading.parsing import parse_spec
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import BUILTINS

_MOST_LISTED_TO_SHOW_A_BOARD = 3_000_000
_LARGEST_LISTED_TO_DIAGNOSE = 12


async def judge_answers(
    session: Session, answers: Sequence[Answer], witnesses: list[Answer], *, ask: bool = True
) -> list[Verdict]:
    """A verdict on each answer to one question. If it may `ask`, it adds to the `witnesses`."""
    task, puzzle = answers[0].task, answers[0].puzzle
    in_run = {answer.builtin for answer in answers}

    def decide() -> tuple[Judge, list[Verdict]]:
        judge = Judge(answers, witnesses)
        return judge, list(map(judge.verdict, answers))

    judge, verdicts = decide()
    if ask and any(_lacks_proof(verdict, judge) for verdict in verdicts):
        witnesses += await _consult(session, puzzle, task, avoiding=in_run)
        judge, verdicts = decide()
    if ask and task == "count" and any(verdict.status is Status.DISPUTED for verdict in verdicts):
        outsider = await _consult(session, puzzle, "all", avoiding=in_run)
        witnesses += outsider or await _consult(session, puzzle, "all")
        judge, verdicts = decide()
    return verdicts


async def is_unsolvable(session: Session, puzzle: Puzzle) -> bool:
    answers = await _consult(session, puzzle, "first")
    return any(answer.witness and answer.count == 0 for answer in answers)


async def _consult(
    session: Session, puzzle: Puzzle, task: Task, avoiding: Collection[str | None] = ()
) -> list[Answer]:
    """The answer of the best solver that takes the puzzle, if there is one."""
    limits = session.witness_limits
    for name in suited(puzzle, task):
        # An incomplete solver confirms nothing, but on a plain board it can refute a "none".
        if name in avoiding or not (BUILTINS[name].complete or puzzle.plain):
            continue
        answer = await session.jobs.run(parse_spec(name), Call(task, puzzle, limits))
        if answer.outcome.stopped not in (Status.ERROR, Status.SKIPPED, Status.GAVE_UP):
            return [answer]
    return []


def _lacks_proof(verdict: Verdict, judge: Judge) -> bool:
    answer = verdict.answer
    if verdict.status is not Status.WRONG:
        return verdict.status is Status.UNCONFIRMED and answer.finished
    if answer.task == "all" and judge.published is None:
        return not judge.all_known and answer.puzzle.n <= _LARGEST_LISTED_TO_DIAGNOSE
    listable = answer.task == "all" and (judge.published or 0) <= _MOST_LISTED_TO_SHOW_A_BOARD
    return answer.finished and not verdict.evidence and (listable or answer.task == "first")
