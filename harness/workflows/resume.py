"""Which saved results still stand, and how they take part in new verdicts."""

import math
from dataclasses import dataclass
from statistics import median
from typing import Self

from msgspec.structs import replace

from harness.judge.answer import Answer
from harness.judge.verdict import Judge
from harness.results.run import LimitsRecord, Result
from harness.results.status import Status
from harness.workflows.attempt import credited
from solvers.protocol import Task
from solvers.spec import Spec

_FINISHED = (Status.OK, Status.UNCONFIRMED, Status.DISPUTED)


def still_stands(result: Result, then: LimitsRecord, now: LimitsRecord) -> bool:
    """For a result whose solver and puzzle are unchanged. A skip costs nothing to decide anew."""
    match result.status:
        case Status.TIMEOUT:
            return not raised(result.limit or then.timeout, now.timeout)
        case Status.MEMORY:
            return not raised(result.limit or then.memory, now.memory)
        case Status.ERROR | Status.SKIPPED:
            return False
        case status if status in _FINISHED:
            enough = len(result.samples) >= (now.repeat or 1) and then.fresh >= now.fresh
            return enough and result.count is not None
    return True


def raised(then: float | None, now: float | None) -> bool:
    return (now or math.inf) > (then or math.inf)


@dataclass(frozen=True)
class Claim:
    """A saved result that finished. Its boards are gone, so it is judged as a bare count."""

    result: Result
    answer: Answer

    @classmethod
    def of(cls, result: Result, task: Task, spec: Spec | None) -> Self | None:
        """`spec` is given only for a solver that has been loaded, and found unchanged."""
        if result.status not in _FINISHED or result.count is None:
            return None
        answer = Answer.claiming(task, result.n, result.count)
        return cls(result, credited(answer, spec) if spec else answer)

    def differs_from(self, new: Answer) -> bool:
        digests = {self.result.digest, new.digest} - {None}
        return self.result.count != new.count or len(digests) > 1

    def rejudged(self, judge: Judge) -> Result:
        """It can be confirmed or refuted, but never loses a confirmation that it had."""
        verdict = judge.verdict(self.answer)
        if verdict.status is Status.WRONG:
            unproved = replace(self.result, seconds=None, confirmed_by=None)
            return replace(unproved, status=Status.WRONG, message=verdict.message)
        if self.result.status is Status.OK or verdict.status is not Status.OK:
            return self.result
        return replace(
            self.result,
            status=Status.OK,
            confirmed_by=verdict.confirmed_by,
            seconds=median(self.result.samples),
            message="",
        )
