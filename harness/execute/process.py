"""One worker process as the operating system sees it: starting, pausing, weighing, killing."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from harness.execute.reaper import descendants, kill_tree, signal_group
from harness.execute.wire import Channel, Tray

_KEPT_OUTPUT = 16_384
_STALLED_MESSAGE_SECONDS = 10


class Process:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        ours.settimeout(_STALLED_MESSAGE_SECONDS)
        tray = Tray.new_file()
        self.channel, self.tray = Channel(ours), Tray(tray)
        self.output, output = os.pipe()
        os.set_blocking(self.output, False)
        self._worker = subprocess.Popen(
            _python("serve", theirs.fileno(), tray),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=(theirs.fileno(), tray),
            start_new_session=True,
            env={"PYTHONHASHSEED": "0", **os.environ},  # the same verdict on every run
        )
        # The sentinel's input closes when the harness dies, even by SIGKILL.
        self._sentinel = subprocess.Popen(
            ["/bin/sh", "-c", 'read _; exec "$@"', "sh", *_python("reaper", self._worker.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        theirs.close()
        os.close(tray)
        os.close(output)
        self._tail = b""
        self._seen: set[psutil.Process] = set()
        self._killing = threading.Lock()
        self.killed = False

    def exit_code(self, wait: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._worker.wait(wait)
        return None

    def pause(self) -> None:
        """Freeze it between calls, so that a leftover thread cannot slow the next solver."""
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._tail = b""
        self._signal(signal.SIGCONT)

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

    def resident_bytes(self) -> int:
        """The memory of its whole tree. The descendants are remembered for `kill`."""
        pid, total = self._worker.pid, 0
        self._seen = {*descendants(pid), *(known for known in self._seen if known.is_running())}
        with suppress(psutil.Error):
            total += psutil.Process(pid).memory_info().rss
        for process in self._seen:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        """Safe from any thread, and more than once."""
        with self._killing:
            if not self.killed:
                self.killed = True
                kill_tree(self._worker.pid, self._seen)
                self._sentinel.kill()
                self._sentinel.communicate()
                self._worker.wait()

    def close(self) -> None:
        self.kill()
        self.channel.socket.close()
        os.close(self.output)

    def _signal(self, number: signal.Signals) -> None:
        with self._killing:
            if not self.killed:
                signal_group(self._worker.pid, number)


def _python(module: str, *arguments: int) -> list[str]:
    """A command that calls a sibling module's `main`, with the import path that we have."""
    home = str(Path(__file__).parents[2])
    path = [entry for entry in sys.path if isinstance(entry, str)]
    code = (
        f"import sys; sys.path[:] = {path if home in path else [*path, home]!r}; "
        f"from harness.execute.{module} import main; main(*sys.argv[1:])"
    )
    return [sys.executable, "-P", "-c", code, *map(str, arguments)]
