"""The driver for a Python callable that takes n, and returns or prints its answer."""

import dis
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from solvers.answers.printout import Printout
from solvers.answers.reading import TELLING_SIZE, Malformed, Reading, Reply, Sink, Unreadable
from solvers.answers.returned import Returned, as_count, is_false
from solvers.answers.sequence import Numbered
from solvers.loading import console
from solvers.loading.choosing import Candidate
from solvers.loading.driver import InferredDriver, Style
from solvers.notation.decoding import Decoder
from solvers.protocol import GaveUp, Solution, Task
from solvers.puzzle import Puzzle

_PUZZLE_PARTS = ("n", "columns", "blocked", "placed")
_REMEDY = "if only one of those is its answer, add [via=return] or [via=print] to its spec"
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


class FunctionDriver(InferredDriver):
    style: Style = "function"

    def __init__(
        self, candidate: Candidate, options: Mapping[str, Any], reading: Reading, program: str
    ) -> None:
        self.reading = reading
        self._candidate, self._options, self._program = candidate, options, program
        self._told_to_read_prints = reading.via == "print"
        constants = _constants_returned(candidate.function)
        self._returns_a_status = constants is not None
        self._may_return = constants is None or not all(
            isinstance(constant, bool | None) for constant in constants
        )
        self._call: Callable[[int], Any] | None = None

    def prepare(self, task: Task, puzzle: Puzzle) -> None:
        self._call = self._candidate.bind(self._options)

    def answer(self, task: Task, puzzle: Puzzle, sink: Sink) -> Reply:
        self._require(task, puzzle)
        call, self._call = self._call or self._candidate.bind(self._options), None
        via = self.reading.via or (None if self._may_return else "print")
        printed = Printed(puzzle.n, task, self.reading, sink, trusted=via == "print")
        with console.listening(printed.hear, self._program):
            try:
                value = _run(call, puzzle.n, printed)
                if self._is_answered_in_print(value, printed, puzzle.n):
                    reply = self._read_printed(value, printed, puzzle.n)
                else:
                    reply = self._read_returned(value, printed, task, puzzle.n, sink)
            finally:
                if printed.trusted:
                    self.reading = printed.printout.reading
        self._require(task, puzzle)
        return reply

    def _is_answered_in_print(self, value: Any, printed: Printed, n: int) -> bool:
        if self.reading.via == "return":
            return False
        if isinstance(value, Iterable) and not isinstance(value, str) and not self.reading.via:
            if printed.trusted:
                raise Unreadable("it both prints and returns boards: add [via=return] to its spec")
            return False
        printed.finish()
        printout = printed.printout
        if printed.trusted or printout.convinced or (printout.boards and n < TELLING_SIZE):
            return True
        if printout.full_size and n >= TELLING_SIZE and as_count(value) is not None:
            return True
        if as_count(value) == 0:  # perhaps an exit status, after a printed total
            return bool(printout.reply.count or printout.reading.gives == "count")
        return value is None or value is True or is_false(value)

    def _read_printed(self, value: Any, printed: Printed, n: int) -> Reply:
        count = None if self._told_to_read_prints else as_count(value)
        if count is not None and not self.reading.via:
            _require_sound_boards(printed, count, n)
        printed.trust()
        if printed.satisfied:
            return Reply()
        if printed.failure:
            raise printed.failure
        reply, shown = printed.printout.reply, printed.printout.boards
        if count is not None and self.reading.gives != "count" and reply.count is None:
            if count != shown and not (count == 0 and self._returns_a_status):
                raise Malformed(f"it returned {count:,} but printed {shown:,}: {_REMEDY}")
            return Reply()
        is_empty = isinstance(value, list | tuple) and not value
        return Reply() if reply.silent and (is_false(value) or is_empty) else reply

    def _read_returned(self, value: Any, printed: Printed, task: Task, n: int, sink: Sink) -> Reply:
        printed.ignore()
        returned = Returned(n, task, self.reading, sink)
        try:
            return returned.read(value)
        finally:
            self.reading = returned.reading


def _require_sound_boards(printed: Printed, count: int, n: int) -> None:
    """Refuse faulty boards beside a returned count, with the remedy in case they are a trace."""
    printout, failure = printed.printout, printed.failure
    if isinstance(failure, Malformed | Unreadable) and not getattr(failure, "size", None):
        message = f"it returned {count:,} and printed a faulty answer ({failure}): {_REMEDY}"
        printed.failure = type(failure)(message)
    elif printout.boards and n >= TELLING_SIZE and not printout.convinced:
        raise Malformed(f"it returned {count:,} but printed queens that share a column: {_REMEDY}")


def _run(call: Callable[[int], Any], n: int, printed: Printed) -> Any:
    """Call the solver. Once its printing has decided the matter, how it ends is of no interest."""
    value = None
    printed.start()
    try:
        with suppress(Interrupt):
            value = call(n)
    except BaseException as error:
        # Calling exit() once a board is printed is a common way out of a recursion.
        is_done = isinstance(error, SystemExit) and not error.code and printed.printout.boards
        if not (is_done or (printed.trusted and (printed.failure or printed.satisfied))):
            _explain(error)
            raise
    finally:
        printed.stop()
    console.flush()
    return value


def _explain(error: BaseException) -> None:
    """Give the remedy if the error comes from how we called it."""
    if isinstance(error, EOFError):
        raise Unreadable("it reads standard input: run it as a program, with cmd:") from error
    if isinstance(error, AttributeError) and type(error.obj) is int and error.name in _PUZZLE_PARTS:
        raise Unreadable("it was given n but wants a Puzzle: name its parameter puzzle") from error


def _constants_returned(function: Any) -> list[object] | None:
    """What its `return` statements give, or `None` if any of them computes its value."""
    if not inspect.isfunction(function) or inspect.isgeneratorfunction(function):
        return None
    constants: list[object] = []
    for before, step in pairwise(dis.get_instructions(function)):
        if step.opname == "RETURN_CONST":
            constants.append(step.argval)
        elif step.opname == "RETURN_VALUE":
            if before.opname != "LOAD_CONST" or step.is_jump_target:
                return None
            constants.append(before.argval)
    return constants
