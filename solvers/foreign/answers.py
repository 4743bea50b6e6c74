"""What the drivers of foreign solvers share: their tasks follow from how they are read."""

from solvers.notation.reading import Reading, mismatch
from solvers.protocol import TASKS, Task, Unsupported
from solvers.puzzle import Puzzle


class Foreign:
    takes_puzzles = False
    reading: Reading

    @property
    def tasks(self) -> tuple[Task, ...]:
        if self.reading.gives == "count":
            return ("count",)
        return ("first",) if self.reading.gives == "board" else TASKS

    @property
    def own_tasks(self) -> tuple[Task, ...]:
        return self.tasks[:1]

    def _require(self, task: Task, puzzle: Puzzle) -> None:
        """Refuse what it cannot answer. An answer may settle more, so ask again after one."""
        if not (puzzle.plain or self.takes_puzzles):
            raise Unsupported("it takes only n, so it does plain boards only")
        if task not in self.tasks:
            raise mismatch(self.reading)
