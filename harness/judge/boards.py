"""Exact sets of boards, compact enough for tens of millions.

Each board becomes one sortable key. Sorting costs what hashing would, and can name the boards.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from solvers.protocol import Solution

Boards = NDArray[Any]
"""A k×n integer array, a board to a row."""

Keys = NDArray[Any]

_NIBBLES = 16  # boards up to this size fit one 64-bit integer, which sorts six times faster
_CHUNK = 1 << 16


def key_bytes(n: int) -> int:
    return 8 if n <= _NIBBLES else n * _column_type(n).itemsize


def encode(boards: Boards) -> Keys:
    """Keys that sort as the boards do. Every column must be on the board."""
    count, n = boards.shape
    if n > _NIBBLES:
        return boards.astype(_column_type(n), order="C").view(f"S{key_bytes(n)}").ravel()
    padded = np.zeros((count, _NIBBLES), np.uint8)
    padded[:, :n] = boards
    pairs = padded.view("<u2")
    packed: Boards = (pairs << 4 | pairs >> 8).astype(np.uint8)
    return packed.view(">u8").ravel().astype(np.uint64)


def decode(keys: Keys, n: int) -> Boards:
    if n > _NIBBLES:
        return keys.view(_column_type(n)).reshape(-1, n)
    packed = keys.astype(">u8").view(np.uint8).astype("<u2")
    pairs: Boards = (packed >> 4 | (packed & 15) << 8).astype("<u2", copy=False)
    return pairs.view(np.uint8).reshape(-1, _NIBBLES)[:, :n]


def _column_type(n: int) -> np.dtype[Any]:
    return np.dtype("u1" if n <= 256 else ">u4")


@dataclass(frozen=True, eq=False)
class BoardSet:
    """Distinct boards of size n. `keys` is sorted."""

    n: int
    keys: Keys

    @classmethod
    def empty(cls, n: int) -> Self:
        return cls(n, np.empty(0, np.uint64 if n <= _NIBBLES else f"S{key_bytes(n)}"))

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Solution]:
        for boards in self._chunks():
            yield from map(tuple, boards.tolist())

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the sorted boards: a byte a column up to n=256, four big-endian above."""
        digest = hashlib.sha256()
        for boards in self._chunks():
            digest.update(boards.tobytes())
        return digest.hexdigest()

    def __sub__(self, other: "BoardSet") -> "BoardSet":
        if not len(other):
            return self
        if self is other or np.array_equal(self.keys, other.keys):
            return BoardSet(self.n, self.keys[:0])
        nearest = np.searchsorted(other.keys, self.keys).clip(max=len(other) - 1)
        return BoardSet(self.n, self.keys[other.keys[nearest] != self.keys])

    def __or__(self, other: "BoardSet") -> "BoardSet":
        if not len(self):
            return other
        extra = other - self
        if not len(extra):
            return self
        return BoardSet(self.n, np.sort(np.concatenate([self.keys, extra.keys]), kind="stable"))

    def _chunks(self) -> Iterator[Boards]:
        for start in range(0, len(self), _CHUNK):
            yield decode(self.keys[start : start + _CHUNK], self.n)


class SeenBoards:
    """A growing set, kept as sorted runs of halving lengths so that no addition sorts it all."""

    def __init__(self, n: int) -> None:
        self._n = n
        self._runs: list[BoardSet] = []

    def add(self, keys: Keys) -> bool:
        """Whether all of them were new."""
        new = BoardSet(self._n, np.unique(keys))
        are_new = len(new) == len(keys) and all(len(new - run) == len(new) for run in self._runs)
        while self._runs and len(self._runs[-1]) <= 2 * len(new):
            new = self._runs.pop() | new
        self._runs.append(new)
        return are_new
