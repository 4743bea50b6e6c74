"""Reading a solver's printed output as a stream, in bounded memory.

>>> import io
>>> printout = Printout(4, "all")
>>> list(printout.read(io.BytesIO(b"Solution 1: 2 4 1 3\\nSolution 2: 3 1 4 2\\n")))
[(1, (1, 3, 0, 2)), (2, (2, 0, 3, 1))]
>>> printout.reading.describe()
'prints boards as columns counted from 1'
"""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from solvers.answers import prose
from solvers.answers.lines import Lines
from solvers.answers.reading import TELLING_SIZE, Malformed, Reading, Reply, Unreadable, mismatch
from solvers.answers.scanner import Scanner
from solvers.answers.sequence import Numbered
from solvers.answers.shapes import Shapes
from solvers.answers.tally import Tally
from solvers.notation.decoding import text_chunks
from solvers.protocol import GaveUp, Task

_LONGEST_SENTENCE = 2000
_CHATTER = 200


class Printout:
    """Gives each board with the line on which it starts, and then has a `reply`.

    Raises `Malformed` or `Unreadable`, naming the line, or `GaveUp` if the solver says so.
    `plain` says that the puzzle has several solutions if n is 4 or more. `echo` is shown the prose.
    """

    def __init__(
        self,
        n: int,
        task: Task,
        reading: Reading | None = None,
        *,
        plain: bool = True,
        echo: Callable[[str], object] | None = None,
    ) -> None:
        self.reply = Reply(silent=True)
        self._n, self._task, self._plain, self._echo = n, task, plain, echo
        self._lines, self._tally = Lines(n), Tally(n)
        self._shapes = Shapes(n, reading or Reading())
        self._scanner = Scanner(task, self._shapes, self._tally, self._hear)
        self._chatter = ""
        self._prompted: tuple[str, int] | None = None
        """A line such as `Board size: 92`, which is the answer only if nothing else is."""

    @property
    def reading(self) -> Reading:
        """What is settled so far. It is kept when reading fails."""
        reading = self._shapes.reading
        if self.convinced:
            gives = "boards" if self.boards > 1 else None
            reading = reading.settle(gives=gives, **self._scanner.habits)
        return reading.settle(via="print") if self.convinced or reading.gives else reading

    @property
    def boards(self) -> int:
        return self._tally.boards

    @property
    def convinced(self) -> bool:
        """Whether it has met a board that could be nothing else, even if of another size."""
        return self._shapes.convinced

    @property
    def full_size(self) -> bool:
        """Whether it has met something of a board's size, however faulty."""
        return self._scanner.full_size

    def read(self, binary: BinaryIO) -> Iterator[Numbered]:
        """Read a whole stream."""
        for text in text_chunks(binary):
            yield from self.feed(text)
        yield from self.finish()

    def feed(self, text: str) -> Iterator[Numbered]:
        """Read the next piece of text, which may end anywhere."""
        return self._scanner.scan(self._lines.add(text))

    def finish(self) -> Iterator[Numbered]:
        """Read what is left once the text has ended, and set `reply`."""
        yield from self.feed("\n")
        self._scanner.finish(plain=self._plain)
        total = self._tally.total()
        if self.boards:
            if self.convinced and (total is not None or self._plain):
                self._shapes.settle(
                    gives="board" if total is None and self.boards == 1 else "boards"
                )
            self.reply = Reply()
        elif total is not None:
            self.reply = self._counted(total)
        elif size := self._tally.other_size:
            self._shapes.settle(gives="count")
            raise Malformed(f"it printed the total for n={size}, not for n={self._n}", size=size)
        elif self._scanner.empty:
            self.reply = Reply()
        elif self._prompted and self._prompted[1] != self._n and not self._shapes.reading.via:
            prompt, total = self._prompted
            if self._n >= TELLING_SIZE:
                self._shapes.settle(prompt=prompt)
            self.reply = self._counted(total)
        else:
            self.reply = Reply(silent=True, chatter=self._chatter.strip())

    def _counted(self, total: int) -> Reply:
        if total and self._n >= TELLING_SIZE and self._shapes.reading.shape is None:
            self._shapes.settle(gives="count")
        if self._task == "count":
            return Reply(count=total)
        if total and self.reading.gives == "boards":
            raise Malformed(f"it printed a total of {total:,}, but no board")
        if total or self.reading.gives == "count":
            raise mismatch(Reading(gives="count"))
        return Reply()

    def _hear(self, text: str, line: int) -> None:
        """Take a line that holds no board."""
        if self._echo:
            self._echo(text)
        if text.lstrip().startswith("%"):  # MiniZinc's comments and statistics
            return
        if "=====UNKNOWN=====" in text:
            raise GaveUp("it printed UNKNOWN: the search stopped without an answer")
        garbled = "\0" in text or len(text) > _LONGEST_SENTENCE or "=====ERROR=====" in text
        if garbled or (self.reading.gives != "count" and prose.looks_like_a_board(text, self._n)):
            shown = text.strip() if len(text) <= 60 else f"{text.strip()[:60]}…"
            raise Unreadable(f"cannot read {shown!r} as a board")
        totals = list(prose.totals_in(text, self._n))
        for total in totals:
            self._tally.add(total, line)
        if not totals and prose.says_none(text) and self._is_about_this_size(text):
            self._tally.deny(line)
        if not self.boards and prose.has_a_number(text):
            self._prompted = prose.prompt_and_total(text)
        if len(self._chatter) < _CHATTER:
            self._chatter = f"{self._chatter} {text.strip()}"[:_CHATTER]

    def _is_about_this_size(self, text: str) -> bool:
        """False for a general remark, such as "there is no solution for n=2 or n=3"."""
        return self._n in (2, 3) or prose.size_in(text) not in (2, 3)
