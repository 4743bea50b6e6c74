"""Killing a worker together with everything that it started."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return [] if _childless(pid) else psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def _childless(pid: int) -> bool:
    """Linux can tell at once, where psutil has to read every process on the machine."""
    with suppress(OSError):
        threads = Path(f"/proc/{pid}/task").iterdir()
        return not any((thread / "children").read_text() for thread in threads)
    return False


def _session_of(leader: int) -> Iterator[psutil.Process]:
    """These are still found once the leader has died, and is no longer their ancestor."""
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid != leader and os.getsid(pid) == leader:
                yield psutil.Process(pid)


def signal_group(leader: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number)


def kill_tree(leader: int, seen_before: Iterable[psutil.Process] = ()) -> None:
    """Kill a process group, and whatever its leader started that has left the group."""
    if leader != os.getpid():
        signal_group(leader, signal.SIGSTOP)  # so that it starts nothing while we look
    for process in {*descendants(leader), *_session_of(leader), *seen_before}:
        with suppress(psutil.Error):
            process.kill()
    signal_group(leader, signal.SIGKILL)


def main(leader: str) -> None:
    kill_tree(int(leader))
