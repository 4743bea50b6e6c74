"""The harness's side of one call: it moves boards from the tray to a callback."""

from collections.abc import Callable
from time import monotonic
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.execute.failures import Stop
from harness.execute.wire import Tray, column_code
from harness.results.status import Status

OnBoards = Callable[[NDArray[Any]], bool]
"""Takes a k×n array of boards as they were yielded, and says whether to carry on."""


class Collector:
    def __init__(self, tray: Tray, n: int, on_boards: OnBoards) -> None:
        self._tray, self._n, self._on_boards = tray, n, on_boards
        self._wanted = True
        self._taken = self._glimpsed = 0
        self._reset()

    def peek(self) -> None:
        # Stays a tick behind: on some processors the count can be seen before the bytes it counts.
        self._take(self._glimpsed)
        self._glimpsed = self._tray.filled[0]
        self._stop_if_unwanted()

    def empty_tray(self) -> float:
        """Returns how long the solver was kept waiting."""
        began = monotonic()
        self.take_rest()
        self._reset()
        self._stop_if_unwanted()
        return monotonic() - began

    def take_rest(self) -> None:
        self._take(self._tray.filled[0])

    def _take(self, end: int) -> None:
        if self._wanted and end > self._taken:
            data, self._taken = bytes(self._tray.data[self._taken : end]), end
            boards = np.frombuffer(data, column_code(self._n)).reshape(-1, self._n)
            self._wanted = self._on_boards(boards)

    def _reset(self) -> None:
        self._tray.filled[0] = self._taken = self._glimpsed = 0

    def _stop_if_unwanted(self) -> None:
        if not self._wanted:
            raise Stop(Status.UNCONFIRMED, "stopped by the harness")
