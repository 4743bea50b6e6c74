"""Calling a built-in solver, off the table, when the answers at hand settle nothing."""

from collections.abc import Collection, Sequence

from harness.judge.answer import Answer
from harness.judge.verdict import Judge, Verdict
from harness.results.status import Status
from harness.workflows.attempt import Call
from harness.workflows.session import Session
from solvers.advice import suited
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import BUILTINS
from solvers.spec import Spec

_MOST_LISTED_TO_SHOW_A_BOARD = 3_000_000
_LARGEST_LISTED_TO_DIAGNOSE = 12


async def call_witnesses(
    session: Session,
    puzzle: Puzzle,
    task: Task,
    answers: Sequence[Answer],
    heard: Sequence[Answer] = (),
) -> list[Answer]:
    """The witnesses `heard` so far, and any more that it takes to settle `answers`."""
    extra = list(heard)
    in_run = {answer.builtin for answer in answers}
    judge = Judge(puzzle, [*answers, *extra])
    if any(_lacks_proof(answer, judge) for answer in answers):
        extra += await consult(session, puzzle, task, avoiding=in_run)
    if task == "count":
        judge = Judge(puzzle, [*answers, *extra])
        if any(judge.verdict(answer).status is Status.DISPUTED for answer in answers):
            extra += await consult(session, puzzle, "all", avoiding=in_run) or await consult(
                session, puzzle, "all", avoiding=()
            )
    return extra


async def consult(
    session: Session, puzzle: Puzzle, task: Task, avoiding: Collection[str | None]
) -> list[Answer]:
    """The answer of the best solver that takes the puzzle, if there is one."""
    limits = session.settings.witness_limits
    for name in suited(puzzle, task):
        # An incomplete solver confirms nothing, but on a plain board it can refute a "none".
        if name in avoiding or not (BUILTINS[name].complete or puzzle.plain):
            continue
        spec = Spec(name, "name", name, text=name)
        answer = (await session.jobs.run(spec, Call(task, puzzle, limits))).answer
        if answer.outcome.stopped not in (Status.ERROR, Status.SKIPPED, Status.GAVE_UP):
            return [answer]
    return []


def explain_unconfirmed(verdict: Verdict, witnesses: Sequence[Answer]) -> str:
    """A verdict's message, with the remedy if it is a witness's limit that left it open."""
    stopped = any(witness.outcome.stopped is Status.TIMEOUT for witness in witnesses)
    if stopped and verdict.status in (Status.UNCONFIRMED, Status.DISPUTED):
        return f"{verdict.message}: {witnesses[-1].witness} needs a longer --witness-timeout"
    return verdict.message


def _lacks_proof(answer: Answer, judge: Judge) -> bool:
    verdict = judge.verdict(answer, silence_means_none=True)
    if verdict.status is not Status.WRONG:
        return verdict.status is Status.UNCONFIRMED and answer.finished
    if answer.task == "all" and judge.published is None:
        return not judge.all_known and judge.puzzle.n <= _LARGEST_LISTED_TO_DIAGNOSE
    listable = answer.task == "all" and (judge.published or 0) <= _MOST_LISTED_TO_SHOW_A_BOARD
    return answer.finished and not verdict.evidence and (listable or answer.task == "first")
