"""One worker process as the operating system sees it: starting, pausing, weighing, killing."""

import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from harness.execute.child.serve import serve
from harness.execute.wire import BoardBuffer
from solvers.loading.process_tree import ProcessTree, kill_session
from solvers.loading.scratch import VARIABLE

WORKER_DEFAULTS = {
    "PYTHONHASHSEED": "0",  # the same verdict on every run
    "MPLBACKEND": "Agg",  # no window waits to be closed
}
_KEPT_OUTPUT = 16_384
_STALLED_MESSAGE_SECONDS = 10


class WorkerProcess:
    def __init__(self, scratch: str, python: str | None = None) -> None:
        ours, theirs = socket.socketpair()
        for end in (ours, theirs):
            end.setblocking(True)  # whatever default timeout the caller has set
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            ours.setsockopt(
                socket.SOL_SOCKET, option, struct.pack("ll", _STALLED_MESSAGE_SECONDS, 0)
            )
        buffer = BoardBuffer.new_file()
        self.channel, self.buffer = Connection(ours.detach()), BoardBuffer(buffer)
        self.output, output = os.pipe()
        os.set_blocking(self.output, False)
        command = python_command(serve, theirs.fileno(), buffer)
        if python:
            lent = _lend_packages(scratch)
            call = _calling(serve, (theirs.fileno(), buffer))
            command = [python, "-P", "-c", f"import sys; sys.path.append({lent!r}); {call}"]
        self._worker = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=(theirs.fileno(), buffer),
            start_new_session=True,
            env=WORKER_DEFAULTS | os.environ | {VARIABLE: scratch},
        )
        # The sentinel's input closes when the harness dies, even by SIGKILL.
        self._sentinel = subprocess.Popen(
            [
                "/bin/sh",
                "-c",
                'read _; "$@"; rm -rf "$0"',
                scratch,
                *python_command(kill_session, self._worker.pid),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        theirs.close()
        os.close(buffer)
        os.close(output)
        self._tail = b""
        self.tree = ProcessTree(self._worker.pid, session=True)
        self._killing = threading.Lock()
        self.killed = False

    def exit_code(self, wait: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._worker.wait(wait)
        return None

    def pause(self) -> None:
        """Freeze it between calls, so that a leftover thread cannot slow the next solver."""
        self._unless_killed(self.tree.freeze)

    def resume(self) -> None:
        self._tail = b""
        self._unless_killed(self.tree.thaw)

    def drain_output(self) -> bool:
        """Read some of what it has printed. False once nothing more can come."""
        with suppress(BlockingIOError):
            printed = os.read(self.output, 1 << 20)
            self._tail = (self._tail + printed)[-_KEPT_OUTPUT:]
            return bool(printed)
        return True

    @property
    def tail(self) -> str:
        self.drain_output()
        return self._tail.decode(errors="replace")

    def kill(self) -> None:
        """Safe from any thread, and more than once."""
        with self._killing:
            if not self.killed:
                self.killed = True
                self.tree.kill()
                self._sentinel.kill()
                self._sentinel.communicate()
                self._worker.wait()

    def close(self) -> None:
        self.kill()
        self.channel.close()
        os.close(self.output)

    def _unless_killed(self, act: Callable[[], None]) -> None:
        with self._killing:
            if not self.killed:
                act()


def python_command(function: Callable[..., object], *arguments: int) -> list[str]:
    """A command that calls one of our functions, with the import path that we have."""
    home = str(Path(__file__).parents[2])
    path = [entry for entry in sys.path if isinstance(entry, str)]
    setup = f"import sys; sys.path[:] = {path if home in path else [*path, home]!r}"
    return [sys.executable, "-P", "-c", f"{setup}; {_calling(function, arguments)}"]


def _calling(function: Callable[..., object], arguments: tuple[int, ...]) -> str:
    return f"from {function.__module__} import {function.__name__} as run; run(*{arguments})"


def _lend_packages(scratch: str) -> str:
    """A folder with what a worker needs, and none of our libraries that a solver might use."""
    folder = tempfile.mkdtemp(dir=scratch)
    for name in ("harness", "solvers", "psutil", "cloudpickle"):
        Path(folder, name).symlink_to(Path(import_module(name).__file__ or "").parent)
    return folder
