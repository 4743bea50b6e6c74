"""A running program whose output is read while it is frozen, so that reading costs it nothing."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import psutil

from solvers.driver import Sink, timed
from solvers.notation.reading import Unreadable

_INTERVAL = 0.1
"""The longest that output waits to be read, in seconds."""
_MOST_BYTES = 1 << 20


class Process:
    """It stays in our process group, so whoever ends this worker ends it too."""

    def __init__(self, command: list[str], given: bytes, sink: Sink) -> None:
        self._sink = sink
        self._family: set[psutil.Process] = set()
        self._selector = selectors.DefaultSelector()
        try:
            self._popen: subprocess.Popen[bytes] = timed(sink, _launch, command, given)
        except OSError as error:
            self._selector.close()
            raise Unreadable(f"cannot run {command[0]}: {error.strerror}") from error
        assert self._popen.stdout is not None
        self._pipe = self._popen.stdout
        self._selector.register(self._pipe, selectors.EVENT_READ)

    def output(self, *, eagerly: bool) -> Iterator[bytes]:
        """Its output in batches, or as soon as there is any. It is frozen between them."""
        ended = False
        while not ended:
            self._sink.start()
            try:
                self._thaw()
                data, ended = self._drain(eagerly)
                self._freeze()
            finally:
                self._sink.stop()
            self._find_family()
            yield data

    def wait(self) -> int:
        """Its exit status, or minus the signal that ended it."""
        self._thaw()
        status: int = timed(self._sink, self._popen.wait)
        return status

    def status_soon(self) -> int | None:
        """Its exit status if it is about to end of its own accord. This is off the clock."""
        self._thaw()
        with suppress(subprocess.TimeoutExpired):
            return self._popen.wait(_INTERVAL / 2)
        return None

    def kill(self) -> None:
        """End it and its children."""
        self._freeze()
        self._find_family()
        self._each(psutil.Process.kill)
        self._popen.kill()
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

    def _freeze(self) -> None:
        self._popen.send_signal(signal.SIGSTOP)
        self._each(psutil.Process.suspend)

    def _thaw(self) -> None:
        self._each(psutil.Process.resume)
        self._popen.send_signal(signal.SIGCONT)

    def _find_family(self) -> None:
        """Find and freeze new descendants, which takes too long to do on the clock."""
        if self._popen.returncode is None:
            with suppress(psutil.Error):
                self._family.update(psutil.Process(self._popen.pid).children(recursive=True))
            self._each(psutil.Process.suspend)

    def _each(self, act: Callable[[psutil.Process], None]) -> None:
        for member in list(self._family):
            try:
                act(member)
            except psutil.Error:
                self._family.discard(member)


def _launch(command: list[str], given: bytes) -> subprocess.Popen[bytes]:
    reader, writer = os.pipe()  # filled first, so that a program which never reads it is no matter
    os.write(writer, given)
    os.close(writer)
    try:
        return subprocess.Popen(command, stdin=reader, stdout=subprocess.PIPE, bufsize=0)
    finally:
        os.close(reader)
