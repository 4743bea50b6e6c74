"""`check`: judge a solver's saved or piped output."""

from array import array
from itertools import chain
from typing import BinaryIO

import numpy as np

from harness.execute.failures import explain_exception
from harness.judge.answer import Answer
from harness.judge.boards import Boards
from harness.judge.checker import Checker
from harness.judge.published import published_counts
from harness.results.outcome import Outcome
from harness.results.run import PuzzleRecord
from harness.results.status import Status
from harness.results.verification import Grade
from harness.session.judging import judge_answers
from harness.session.session import Session
from solvers.answers.bulk import Rows
from solvers.answers.readers import Reader, reader_of
from solvers.answers.reading import Malformed, Reading, Unreadable
from solvers.protocol import GaveUp, Solution, Task
from solvers.puzzle import Puzzle

_BATCH_COLUMNS = 1 << 17


def check(
    stream: BinaryIO, name: str, puzzle: Puzzle, task: Task, reading: Reading, session: Session
) -> Grade:
    """Every board is checked, even for `first`: a bad one anywhere is a fault."""
    intake = _Intake(puzzle, session.limits.memory)
    counts = published_counts(puzzle.problem) if puzzle.plain else None
    printout = reader_of(puzzle, task, reading, counts, intake.take_rows)
    answer = intake.read(stream, printout, task)
    # Nothing here can show what a program means by silence, so it is never taken for "none".
    (verdict,) = session.run(lambda: judge_answers(session, [answer], []))
    unexplained = [f"not read as a total: {line!r}" for line in printout.unexplained[:3]]
    wrong = verdict.status is Status.WRONG
    return Grade(
        solver=name,
        status=verdict.status,
        cases=int(verdict.status is Status.OK),
        message=verdict.message or _describe(answer, verdict.confirmed_by),
        counterexample=PuzzleRecord.of(puzzle) if wrong else None,
        tasks=(task,),
        diagnosis=session.problem.expert.diagnose([verdict.clues]) if wrong else None,
        evidence=verdict.evidence,
        notes=tuple(filter(None, [printout.reading.describe(), *unexplained])),
    )


class _Intake:
    """Hands boards to the checker in batches, and remembers the line of each."""

    def __init__(self, puzzle: Puzzle, memory: int) -> None:
        self._n, self._lines = puzzle.width, array("Q")
        self._checker = Checker(
            puzzle, memory, lambda at: f"the {puzzle.words.solution} on line {self._lines[at]:,}"
        )
        self._batch: list[Solution] = []

    def read(self, stream: BinaryIO, printout: Reader, task: Task) -> Answer:
        try:
            for line, board in printout.read(stream):
                if self._checker.fault or self._checker.full:
                    outcome = Outcome(Status.UNCONFIRMED)
                    break
                self._lines.append(line)
                self._batch.append(board)
                if len(self._batch) * self._n >= _BATCH_COLUMNS:
                    self._flush()
            else:
                outcome = Outcome(**vars(printout.reply))
        except (Malformed, Unreadable, GaveUp) as error:
            outcome = Outcome(*explain_exception(error))
        self._flush()
        return self._checker.answer(task, outcome)

    def take_rows(self, rows: Rows) -> None:
        self._flush()
        self._lines.extend(rows.lines)
        if not self._checker.fault:
            self._checker.take(rows.boards)

    def _flush(self) -> None:
        if self._batch and not self._checker.fault:
            self._checker.take(_as_array(self._batch, self._n))
        self._batch.clear()


def _as_array(boards: list[Solution], n: int) -> Boards:
    try:
        return np.fromiter(chain.from_iterable(boards), np.int64).reshape(-1, n)
    except OverflowError:  # such a column is off the board, and stays so
        return np.array(boards, object).clip(-(2**62), 2**62).astype(np.int64)


def _describe(answer: Answer, confirmed_by: str | None) -> str:
    if answer.task == "first" and answer.count:
        return "a valid solution" if answer.count == 1 else f"{answer.count:,} valid solutions"
    found = f"{answer.count:,} solution{'s' * (answer.count != 1)}"
    return f"{found}{', valid and distinct' * bool(answer.received)}; confirmed by {confirmed_by}"
