"""All the solvers on one puzzle."""

from dataclasses import replace

from harness.judge.answer import Answer
from harness.judge.diagnosis import Clues, find_clues
from harness.judge.verdict import Judge
from harness.results.run import Result
from harness.results.status import Status
from harness.workflows.resume import Claim
from harness.workflows.trial import Trial
from harness.workflows.witness import explain_unconfirmed
from solvers.notation.puzzle_files import NamedPuzzle


class Contest:
    """It can be judged at any moment, on whatever has been answered so far."""

    def __init__(self, named: NamedPuzzle) -> None:
        self.named = named
        self.trials: dict[str, Trial] = {}
        self.claims: dict[str, Claim] = {}
        self.witnesses: list[Answer] = []

    @property
    def answers(self) -> list[Answer]:
        return [*self._new_answers, *(claim.answer for claim in self.claims.values())]

    def contradicted(self) -> list[str]:
        """The solvers whose saved answers differ from a new one: their boards are needed."""
        new = [answer for answer in self._new_answers if answer.finished]
        return [name for name, claim in self.claims.items() if any(map(claim.differs_from, new))]

    def judge(self) -> list[tuple[Result, Clues | None]]:
        """Each result, with clues to its cause if it is wrong."""
        judge = Judge(self.named.puzzle, self.answers)
        judged: list[tuple[Result, Clues | None]] = []
        for trial in self.trials.values():
            answer, verdict = trial.judged(judge)
            verdict = replace(verdict, message=explain_unconfirmed(verdict, self.witnesses))
            clues = find_clues(answer, judge) if verdict.status is Status.WRONG else None
            judged.append((trial.result(answer, verdict), clues))
        judged += [(claim.rejudged(judge), None) for claim in self.claims.values()]
        return judged

    @property
    def _new_answers(self) -> list[Answer]:
        return [*(a for trial in self.trials.values() for a in trial.answers), *self.witnesses]
