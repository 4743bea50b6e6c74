"""The driver for a program in any language. Its time includes starting the process."""

import json
import os
import selectors
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

from solvers.answers.printout import Printout
from solvers.answers.reading import Reply, Sink, Unreadable, timed
from solvers.answers.sequence import Numbered
from solvers.errors import InputError, signal_name
from solvers.loading.console import echo
from solvers.loading.driver import InferredDriver, Style
from solvers.loading.process_tree import ProcessTree
from solvers.loading.spec import READING_OPTIONS, Spec, check_options, split_reading
from solvers.notation.decoding import Decoder
from solvers.protocol import Task
from solvers.puzzle import Puzzle, serialise

_TAIL = 300
_INTERVAL = 0.1
"""The longest that output waits to be read, in seconds."""
_MOST_BYTES = 1 << 20


class _Running:
    """A program that is frozen while its output is read, so that reading costs it nothing.

    It stays in our process group, so whoever ends this worker ends it too.
    """

    def __init__(self, command: list[str], given: bytes, sink: Sink) -> None:
        self._sink = sink
        self._selector = selectors.DefaultSelector()
        try:
            self._popen: subprocess.Popen[bytes] = timed(sink, _launch, command, given)
        except OSError as error:
            self._selector.close()
            raise Unreadable(f"cannot run {command[0]}: {error.strerror}") from error
        assert self._popen.stdout is not None
        self._pipe, self._tree = self._popen.stdout, ProcessTree(self._popen.pid)
        self._selector.register(self._pipe, selectors.EVENT_READ)

    def output(self, *, eagerly: bool) -> Iterator[bytes]:
        """Its output in batches, or as soon as there is any. It is frozen between them."""
        ended = False
        while not ended:
            self._sink.start()
            try:
                self._tree.thaw()
                data, ended = self._drain(eagerly)
                self._tree.freeze()
            finally:
                self._sink.stop()
            self._tree.survey()  # which takes too long to do on the clock
            self._tree.freeze()
            yield data

    def wait(self) -> int:
        """Its exit status, or minus the signal that ended it."""
        self._tree.thaw()
        status: int = timed(self._sink, self._popen.wait)
        return status

    def status_soon(self) -> int | None:
        """Its exit status if it is about to end of its own accord. This is off the clock."""
        self._tree.thaw()
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(_INTERVAL / 2)
        return None

    def kill(self) -> None:
        """End it and its children."""
        self._tree.kill()
        self._popen.wait()
        self._selector.close()
        self._pipe.close()

    def _drain(self, eagerly: bool) -> tuple[bytes, bool]:
        """Some output, and whether it is the last."""
        data, deadline = bytearray(), time.monotonic() + _INTERVAL
        while len(data) < _MOST_BYTES:
            if self._selector.select(max(deadline - time.monotonic(), 0)):
                if not (more := os.read(self._pipe.fileno(), _MOST_BYTES)):
                    return bytes(data), True
                data += more
                if eagerly or time.monotonic() > deadline:
                    break
            elif self._popen.poll() is not None and not self._selector.select(0):
                return bytes(data), True  # a child that it left behind is holding the pipe open
            elif data:
                break
            else:
                deadline = time.monotonic() + _INTERVAL
        return bytes(data), False


class ProgramDriver(InferredDriver):
    style: Style = "program"

    def __init__(self, spec: Spec) -> None:
        check_options(spec, (), READING_OPTIONS)
        self.reading = split_reading(spec)[0]
        if self.reading.via == "return":
            raise InputError(f"bad option via=return in {spec.text}: a program can only print")
        try:
            self._words = shlex.split(spec.target)
        except ValueError as error:
            raise InputError(f"cannot split {spec.text}: {str(error).lower()}") from None
        _require_executable(self._words[0] if self._words else "")
        self.takes_puzzles = "{puzzle}" in spec.target
        self._reads_n = not self.takes_puzzles and "{n}" not in spec.target

    def prepare(self, task: Task, puzzle: Puzzle) -> None:
        pass

    def answer(self, task: Task, puzzle: Puzzle, sink: Sink) -> Reply:
        self._require(task, puzzle)
        printout = Printout(puzzle.n, task, self.reading, plain=puzzle.plain, echo=_pass_on)
        with ExitStack() as cleanup:
            command = [word.replace("{n}", str(puzzle.n)) for word in self._words]
            if self.takes_puzzles:
                path = _write(puzzle, cleanup)
                command = [word.replace("{puzzle}", path) for word in command]
            process = _Running(command, b"%d\n" % puzzle.n if self._reads_n else b"", sink)
            cleanup.callback(process.kill)
            try:
                reply = _read(process, printout, sink, only_one=task == "first")
            finally:
                self.reading = printout.reading
        self._require(task, puzzle)
        return reply


def _read(process: _Running, printout: Printout, sink: Sink, *, only_one: bool) -> Reply:
    def is_satisfied_by(boards: Iterable[Numbered]) -> bool:
        for _, board in boards:
            sink.board(board)
            if only_one:
                return True
        return False

    decoder, tail = Decoder(), ""
    for data in process.output(eagerly=only_one):
        text = decoder.decode(data)
        tail = (tail + text[-_TAIL:])[-_TAIL:]
        if is_satisfied_by(printout.feed(text)):
            _require_success(process.status_soon() or 0, tail)
            return Reply()
    # A crash cuts the output short, so what is unfinished is no fault of its own.
    _require_success(process.wait(), tail)
    rest = chain(printout.feed(decoder.decode(b"", final=True)), printout.finish())
    return Reply() if is_satisfied_by(rest) else printout.reply


def _require_success(status: int, tail: str) -> None:
    if status == 0:
        return
    ending = (
        f"exited with status {status}" if status > 0 else f"was killed by {signal_name(-status)}"
    )
    last = " / ".join(line.strip() for line in tail.strip().splitlines()[-3:])
    raise Unreadable(f"it {ending}, after printing {last!r}" if last else f"it {ending}")


def _require_executable(program: str) -> None:
    if "{n}" in program or shutil.which(program):
        return
    if not os.path.isfile(program):  # noqa: PTH113 - never raises, unlike Path.is_file
        raise InputError(f"no such program: {program or 'its name is empty'}")
    if os.access(program, os.X_OK):
        raise InputError(f"{program} is not on the PATH: write ./{program}")
    raise InputError(f"{program} is not executable: chmod +x it, or name its interpreter first")


def _write(puzzle: Puzzle, cleanup: ExitStack) -> str:
    folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="queens-"))
    path = Path(folder, "puzzle.json")
    path.write_text(json.dumps(serialise(puzzle)) + "\n")
    return str(path)


def _pass_on(line: str) -> None:
    echo(f"{line}\n".encode(), sys.stdout)


def _launch(command: list[str], given: bytes) -> subprocess.Popen[bytes]:
    reader, writer = os.pipe()  # filled first, so that a program which never reads it is no matter
    os.write(writer, given)
    os.close(writer)
    try:
        return subprocess.Popen(command, stdin=reader, stdout=subprocess.PIPE, bufsize=0)
    finally:
        os.close(reader)
