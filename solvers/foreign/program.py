"""The driver for a program in any language. Its time includes starting the process."""

import json
import os
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from solvers.driver import Reply, Sink, Style
from solvers.errors import InputError
from solvers.foreign.answers import Foreign
from solvers.foreign.console import echo
from solvers.foreign.process import Process
from solvers.notation.decoding import Decoder
from solvers.notation.printout import Printout
from solvers.notation.reading import Unreadable
from solvers.notation.sequence import Numbered
from solvers.options import READING_OPTIONS, check_options, split_reading
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.spec import Spec

_TAIL = 300


class Program(Foreign):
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
        self._executable = _find(self._words[0] if self._words else "")
        self.takes_puzzles = "{puzzle}" in spec.target
        self._reads_n = not self.takes_puzzles and "{n}" not in spec.target

    @property
    def files(self) -> list[Path]:
        """The executable, and each argument that is a file."""
        named = [self._executable, *self._words[1:]]
        return list(dict.fromkeys(Path(word).resolve() for word in named if _is_file(word)))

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
            process = Process(command, b"%d\n" % puzzle.n if self._reads_n else b"", sink)
            cleanup.callback(process.kill)
            try:
                reply = _read(process, printout, sink, only_one=task == "first")
            finally:
                self.reading = printout.reading
        self._require(task, puzzle)
        return reply


def _read(process: Process, printout: Printout, sink: Sink, *, only_one: bool) -> Reply:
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
    if status > 0:
        ending = f"exited with status {status}"
    else:
        names = {known.value: known.name for known in signal.Signals}
        ending = f"was killed by {names.get(-status, f'signal {-status}')}"
    last = " / ".join(line.strip() for line in tail.strip().splitlines()[-3:])
    raise Unreadable(f"it {ending}, after printing {last!r}" if last else f"it {ending}")


def _find(program: str) -> str:
    if "{n}" in program:
        return program
    if found := shutil.which(program):
        return found
    if not _is_file(program):
        raise InputError(f"no such program: {program or 'its name is empty'}")
    if os.access(program, os.X_OK):
        raise InputError(f"{program} is not on the PATH: write ./{program}")
    raise InputError(f"{program} is not executable: chmod +x it, or name its interpreter first")


def _is_file(word: str) -> bool:
    return os.access(word, os.F_OK) and Path(word).is_file()  # an argument may be too long a name


def _write(puzzle: Puzzle, cleanup: ExitStack) -> str:
    folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="queens-"))
    contents = {"n": puzzle.n, "blocked": sorted(puzzle.blocked), "placed": sorted(puzzle.placed)}
    path = Path(folder, "puzzle.json")
    path.write_text(json.dumps(contents) + "\n")
    return str(path)


def _pass_on(line: str) -> None:
    echo(f"{line}\n".encode(), sys.stdout)
