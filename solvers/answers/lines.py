"""Cutting a stream of text into lines, without colour codes and without holding an absurd one."""

import re
from collections.abc import Iterator

from solvers.answers.literals import LONGEST
from solvers.answers.reading import Unreadable

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([A-Z]|\][^\x07\x1b\n]*\x07)|\ufeff")


def longest_line(n: int) -> int:
    """Far more characters than any one board or sentence needs."""
    return (1 << 16) + 32 * n


class Lines:
    def __init__(self, n: int) -> None:
        self._limit = longest_line(n)
        self._pieces: list[str] = []
        self._length = 0
        self._count = 0

    def add(self, text: str) -> Iterator[tuple[int, str]]:
        """The lines that `text` completes, each with its number."""
        whole, newline, rest = text.rpartition("\n")
        if newline:
            whole = "".join([*self._pieces, whole])
            self._pieces, self._length = [], 0
            if "\x1b" in whole or "\ufeff" in whole:
                whole = _ESCAPES.sub("", whole)
            lines, first = whole.split("\n"), self._count + 1
            self._count += len(lines)
            for number, line in enumerate(lines, first):
                if len(line) > self._limit:
                    self._refuse_if_absurd(line, len(line), number)
                yield number, line
        if rest:
            self._pieces.append(rest)
            self._length += len(rest)
            if self._length > self._limit:
                self._refuse_if_absurd("".join(self._pieces[:64]), self._length, self._count + 1)

    def _refuse_if_absurd(self, start: str, length: int, number: int) -> None:
        """Only a list of many boards may be longer than one board needs."""
        if length > self._limit + LONGEST or not re.search(r"[\[({]", start[:200]):
            raise Unreadable(
                f"line {number} is too long to be a board (over {length - 1:,} characters): "
                "print one board or one row a line"
            )
