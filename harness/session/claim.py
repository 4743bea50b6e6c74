"""One command at a time may save to a file, or the later would overwrite the other's results."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.results.storage import check_writable
from solvers.errors import InputError


@contextmanager
def claim(path: Path | None) -> Iterator[None]:
    """The lock is on a file beside it, as saving replaces the file itself. It dies with us."""
    if path is None:
        yield
        return
    check_writable(path)
    target = path.resolve()
    lock = target.with_name(f".{target.name[:200]}.lock")
    with lock.open("a") as held:
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = os.path.samestat(os.fstat(held.fileno()), lock.stat())
        except (BlockingIOError, FileNotFoundError):
            is_ours = False
        except OSError:  # a network disk that has no locks
            is_ours = True
        if not is_ours:
            raise InputError(f"another command is saving to {path}: wait for it, or use a new file")
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)
