"""One solver's steps, and how they ended."""

from collections import Counter
from dataclasses import dataclass

from harness.results.status import Status
from harness.results.wording import counted
from solvers.steps import Step

COUNTS = {
    "place": "placed",
    "reject": "rejected",
    "prune": "pruned",
    "undo": "taken back",
    "solution": "solutions",
}


@dataclass(frozen=True)
class Trace:
    solver: str
    description: str
    steps: list[Step]
    failure: Status | None = None
    """The verdict, if the solver went wrong or was stopped by anything but `--limit`."""
    message: str = ""
    is_cut: bool = False
    """Whether the search went on past `--limit`."""

    @property
    def counts(self) -> Counter[str]:
        return Counter(step.event for step in self.steps)

    @property
    def ending(self) -> str:
        steps, solutions = counted(len(self.steps), "step"), self.counts["solution"]
        found = counted(solutions, "solution") if solutions else "no solution"
        if self.failure:
            return f"{self.failure} after {steps}: {self.message}"
        if self.is_cut:
            return f"stopped at the --limit of {steps}, with {found} so far"
        return f"finished in {steps}, with {found}"
