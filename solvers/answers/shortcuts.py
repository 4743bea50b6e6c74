"""Quick ways through lines that look like earlier ones, which is nearly all of a long printout."""

import re

from solvers.answers.recognising import Content
from solvers.protocol import Solution

_WIDEST = 1024
_MOST_LINES = 4096
_MOST_TEMPLATES = 16
_HEADING = Content("heading")


class Shortcuts:
    """A line that fits no shortcut is read in full, so none of them decides what is a fault."""

    def __init__(self, n: int) -> None:
        self.template: re.Pattern[str] | None = None
        """The latest one-line board, with its numbers left open."""
        self._n = n
        self._columns: dict[str, int] = {}
        self._contents: dict[str, Content] = {}
        self._heading: re.Pattern[str] | None = None
        self._templates = 0

    def board(self, line: str) -> Solution | None:
        if self.template and (numbers := self.template.fullmatch(line)):
            try:
                return tuple(map(self._columns.__getitem__, numbers.groups()))
            except KeyError:
                pass
        return None

    def content(self, line: str) -> Content | None:
        if known := self._contents.get(line):
            return known
        return _HEADING if self._heading and self._heading.fullmatch(line) else None

    def remember(self, line: str, content: Content) -> None:
        if len(line) > _WIDEST:
            return
        if content.kind in ("row", "rule", "ruling") and len(self._contents) < _MOST_LINES:
            self._contents[line] = content
        elif content.kind == "heading" and self._heading is None and self._n > 1:
            index = f"[0-9]{{1,{self._n - 1}}}"  # n digits could be a board
            self._heading = re.compile(index.join(map(re.escape, re.split(r"\d+", line))))

    def learn(self, line: str, board: Solution, base: int, *, paired: bool) -> None:
        """Make a template of `line`, if it ends in the columns of `board`, in row order."""
        if len(line) > _WIDEST or self._templates == _MOST_TEMPLATES:
            return
        self._templates += 1
        written, step = re.findall(r"\d+", line), 2 if paired else 1
        ending = written[-step * self._n :]
        if ending[step - 1 :: step] != [str(column + base) for column in board]:
            return
        if paired and ending[::2] != sorted(ending[::2], key=int):
            return
        numbers = ["[0-9]++"] * (len(written) - len(ending)) + [rf"{row}\b" for row in ending]
        numbers[len(written) - len(ending) + step - 1 :: step] = ["([0-9]++)"] * self._n
        *gaps, end = re.split(r"\d+", line)
        starts = (f"{re.escape(gap.rstrip(' '))} *+" for gap in gaps)
        self.template = re.compile("".join(map(str.__add__, starts, numbers)) + re.escape(end))
        self._columns = {str(column + base): column for column in range(self._n)}

    def forget(self) -> None:
        """Drop every shortcut, for inside an open bracket a line means something else."""
        self.template, self._heading, self._contents = None, None, {}
