"""What passes between the harness and a worker: messages on a socket, boards in shared memory."""

import mmap
import os
import pickle
import socket
import struct
from enum import Enum, auto
from typing import Any

from solvers.puzzle import MAX_N

_LENGTH = struct.Struct("I")


class Signal(Enum):
    STARTED = auto()
    """From the worker: the solver is warm, and its time limit starts now."""
    TRAY_FULL = auto()
    TRAY_EMPTIED = auto()


class Channel:
    """Pickled messages, one at a time. Nothing is read ahead, so `select` tells the truth."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        self.socket.sendall(_LENGTH.pack(len(data)) + data)

    def receive(self) -> Any:
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        return pickle.loads(self._read(length))

    def _read(self, length: int) -> bytearray:
        data = bytearray()
        while len(data) < length:
            piece = self.socket.recv(min(length - len(data), 1 << 20))
            if not piece:
                raise EOFError
            data += piece
        return data


def column_code(n: int) -> str:
    """The `struct` and NumPy code of a column. It is signed, so that -1 can be reported as such."""
    return "b" if n < 128 else "i"


class Tray:
    """Shared memory that a worker fills with boards, and a count of the bytes filled.

    A board is on the tray as soon as it is yielded, so it is seen even if the solver then hangs
    or crashes, and yet costs no system call.
    """

    BATCH = 1 << 20
    _HEADER = 8
    _SIZE = _HEADER + max(BATCH, 4 * MAX_N)  # pages that are never touched cost nothing

    def __init__(self, descriptor: int) -> None:
        memory = memoryview(mmap.mmap(descriptor, self._SIZE))
        self.filled = memory[: self._HEADER].cast("Q")
        self.data = memory[self._HEADER :]

    @classmethod
    def new_file(cls) -> int:
        """A nameless file of the right size, for both sides to map."""
        if hasattr(os, "memfd_create"):
            descriptor = os.memfd_create("boards")
        else:
            import tempfile

            descriptor, path = tempfile.mkstemp()
            os.unlink(path)  # noqa: PTH108
        os.ftruncate(descriptor, cls._SIZE)
        return descriptor
