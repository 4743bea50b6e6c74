"""Reading what a Python function prints while it runs, before we know if that is its answer."""

import sys
from collections.abc import Iterable

from solvers.driver import Sink
from solvers.foreign import console
from solvers.notation.decoding import Decoder
from solvers.notation.printout import Printout
from solvers.notation.reading import Malformed, Reading, Unreadable
from solvers.notation.sequence import Numbered
from solvers.protocol import GaveUp, Solution, Task

_MOST_HELD_QUEENS = 100_000


class Interrupt(BaseException):
    """Unwinds the user's code from inside its own `print`, past any `except Exception`."""


class Printed:
    """Streams printed boards to the sink, or holds them back while a returned value could win.

    It is also the sink of the call, so as to know when the clock is running.
    """

    def __init__(self, n: int, task: Task, reading: Reading, sink: Sink, *, trusted: bool) -> None:
        self.trusted = trusted
        """Whether what is printed is taken as the answer."""
        self.failure: BaseException | None = None
        self.satisfied = False
        """Whether the one board that `first` wants has been delivered."""
        self.printout = Printout(n, task, reading, echo=self._echo_prose)
        self._n, self._task, self._sink = n, task, sink
        self._stdout, self._decoder = sys.stdout, Decoder()
        self._held: list[Solution] = []
        self._running = False
        self._ignored = reading.via == "return"

    def start(self) -> None:
        self._running = True
        self._sink.start()

    def stop(self) -> None:
        self._sink.stop()
        self._running = False

    def ignore(self) -> None:
        """From now on, what is printed is only passed on."""
        self._ignored = True

    def hear(self, data: bytes) -> None:
        """Take what was just printed, off the clock."""
        if running := self._running:
            self.stop()
        try:
            if self._ignored or not self.trusted:
                console.echo(data, self._stdout)
            if not self._ignored:
                self._read(self.printout.feed(self._decoder.decode(data)))
        finally:
            if running:
                self.start()
        if running and self.trusted and (self.failure or self.satisfied):
            raise Interrupt

    def finish(self) -> None:
        self._read(self.printout.feed(self._decoder.decode(b"", final=True)))
        self._read(self.printout.finish())

    def trust(self) -> None:
        """Take what is printed as the answer, starting with the boards held so far."""
        self.trusted = True
        held, self._held = self._held, []
        for board in held:
            self._deliver(board)

    def _read(self, boards: Iterable[Numbered]) -> None:
        if self.failure or self.satisfied:
            return
        try:
            for _, board in boards:
                self._deliver(board)
                if self.satisfied:
                    return
        except BaseException as error:  # the sink's too, which must not be caught by user code
            self.failure = error
            if not self.trusted and not isinstance(error, Malformed | Unreadable | GaveUp):
                raise

    def _deliver(self, board: Solution) -> None:
        if not self.trusted:
            self._held.append(board)
            if len(self._held) * self._n > _MOST_HELD_QUEENS and self.printout.convinced:
                self.trust()
            elif len(self._held) * self._n > 2 * _MOST_HELD_QUEENS > 2 * self._n:
                raise Unreadable("it prints endless lines that are not solutions")
        elif not self.satisfied:
            self._sink.board(board)
            self.satisfied = self._task == "first"

    def _echo_prose(self, line: str) -> None:
        if self.trusted:
            console.echo(f"{line}\n".encode(), self._stdout)
