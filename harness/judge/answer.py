"""One call's answer, after the checker has seen its boards."""

from dataclasses import dataclass
from typing import Self

from harness.judge.boards import Boards, BoardSet, Coding
from harness.results.outcome import Outcome
from harness.results.run import Evidence
from solvers.loading.spec import Spec
from solvers.protocol import Task
from solvers.puzzle import Puzzle

Question = tuple[Task, Puzzle]

Clues = dict[str, int]
"""The causes that fit a wrong answer, each with the weight of its support."""


@dataclass(frozen=True)
class Fault:
    message: str
    evidence: Evidence | None = None


@dataclass(frozen=True, eq=False)
class Answer:
    task: Task
    puzzle: Puzzle
    outcome: Outcome
    boards: BoardSet
    """The valid boards that it gave, which refute others even if it went wrong or was stopped."""
    fault: Fault | None = None
    received: int = 0
    sample: Boards | None = None
    """The first boards as they came. It is whole if it is `received` long."""
    witness: str | None = None
    """The solver's name, if it is a complete built-in one with default options."""
    kin: frozenset[str] = frozenset()
    """A built-in solver's name and translator. No witness that shares one confirms it."""
    silence_means_none: bool = False
    """Whether the solver has answered a solvable puzzle rightly, which gives silence a meaning."""
    previous: Question | None = None
    """The same worker's call before this one, unless it was new."""
    host: str = ""
    cost: float = 0.0
    """Seconds spent on it, checking included."""
    classes: int | None = None
    """If it is judged up to symmetry, how many it has. `boards` then holds each one whole."""

    @classmethod
    def without_boards(
        cls, task: Task, puzzle: Puzzle, outcome: Outcome, spec: Spec | None = None
    ) -> Self:
        """An answer of which only the number, or the reason that there is none, is at hand."""
        witness, kin = (spec.witness, spec.kin(puzzle)) if spec else (None, frozenset[str]())
        return cls(
            task, puzzle, outcome, BoardSet.empty(Coding.of(puzzle)), witness=witness, kin=kin
        )

    @property
    def unexplained_silence(self) -> bool:
        return self.outcome.silent and not self.silence_means_none

    @property
    def finished(self) -> bool:
        """Whether it ran to its end, and gave an answer with no fault on its face."""
        return not (self.outcome.stopped or self.fault or self.unexplained_silence)

    @property
    def listed(self) -> bool:
        """Whether it claims that its boards are all there are."""
        return self.finished and self.task != "first" and self.outcome.count is None

    @property
    def count(self) -> int | None:
        """The number of solutions that it claims, right or wrong."""
        if self.outcome.stopped or self.unexplained_silence:
            return None
        claimed = self.outcome.count if self.classes is None else len(self.boards)
        return self.received if claimed is None else claimed

    @property
    def digest(self) -> str | None:
        return self.boards.digest if self.listed else None
