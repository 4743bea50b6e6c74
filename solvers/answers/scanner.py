"""Finding the boards and bare numbers in a printout's lines, and passing the prose on."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, Literal

from solvers.answers import literals, values
from solvers.answers.grids import Grids
from solvers.answers.prose import StatedTotal
from solvers.answers.reading import Malformed, Unreadable
from solvers.answers.recognising import Content, recognise
from solvers.answers.sequence import BoardSequence, Numbered
from solvers.answers.shapes import Shapes
from solvers.answers.shortcuts import Shortcuts
from solvers.answers.tally import Tally
from solvers.protocol import Solution, Task


class Scanner:
    def __init__(
        self, task: Task, shapes: Shapes, tally: Tally, hear: Callable[[str, int], None]
    ) -> None:
        self.empty = False
        """Whether it printed an empty list, `False` or -1."""
        self.bare_total: Literal["before", "after"] | None = None
        self._prompt: str | None = None
        self._full_size = False
        self._n, self._task = shapes.n, task
        self._shapes, self._tally, self._hear = shapes, tally, hear
        self._grids, self._literals = Grids(shapes.n), literals.Literals(shapes.n)
        self._boards, self._shortcuts = BoardSequence(shapes, tally), Shortcuts(shapes.n)
        self._line = 0
        """The line that an error would name."""
        self._held_digit: tuple[int, int] | None = None
        self._digit_boards = 0

    @property
    def habits(self) -> dict[str, object]:
        """What it has seen of the printout's layout, as fields of a `Reading`."""
        ruled = self._boards.ruled or None
        return {"bare_total": self.bare_total, "prompt": self._prompt, "ruled": ruled}

    @property
    def full_size(self) -> bool:
        """Whether it has met something of a board's size, however faulty."""
        return self._full_size or self._grids.full_size

    def scan(self, lines: Iterable[tuple[int, str]]) -> Iterator[Numbered]:
        shortcuts, grids, tally, boards = self._shortcuts, self._grids, self._tally, self._boards
        for number, line in lines:
            if shortcuts.template and (board := shortcuts.board(line)):
                tally.boards += 1
                boards.latest = board
                yield number, board
                continue
            self._line = number
            try:
                content = shortcuts.content(line) or self._recognise(line)
                if content.kind == "row" and self._shapes.reading.gives != "count":
                    if columns := grids.add(content.value, number):
                        yield from self._board(grids.first_line, self._shapes.grid, columns)
                elif content.kind != "rule":
                    yield from self._take(content, line)
            except (Malformed, Unreadable) as error:
                raise boards.misfit or _located(error, self._line) from None

    def finish(self, *, plain: bool) -> None:
        self._boards.end(plain=plain)
        self._grids.end()
        self._literals.end()
        if self._held_digit:
            line, digit = self._held_digit
            self._tally.add(StatedTotal(digit), line)

    def _recognise(self, line: str) -> Content:
        if self._literals.open:
            if (found := literals.tokens(line.strip(), self._n)) is None:
                raise Unreadable(f"cannot read {line.strip()[:60]!r} as part of a list of boards")
            return Content("literal", found)
        content = recognise(line, self._n, self._shapes.reading)
        if content.label and not (self._tally.boards or self._grids.open):
            self._prompt = content.label
        self._shortcuts.remember(line, content)
        return content

    def _take(self, content: Content, line: str) -> Iterator[Numbered]:
        kind, value, number = content.kind, content.value, self._line
        if self._shapes.reading.gives == "count" and kind not in ("number", "prose"):
            return
        if kind not in ("ruling", "literal"):
            self._grids.end()
        match kind:
            case "ruling":
                self._grids.add_ruling(value, number)
            case "prose":
                self.empty |= value.strip() == "False"
                self._hear(value, number)
            case "number" if self._n > 1 or not self._boards.is_ruler([value], line, number):
                yield from self._number(value)
            case "pairs":
                yield from self._board(number, self._shapes.pairs, value)
            case "columns" if not self._boards.is_ruler(value, line, number):
                yield from self._board(number, self._read, value)
                self._learn(line)
            case "literal":
                alone, before = not self._literals.open, self._tally.boards
                yield from self._values(self._literals.add(value, number))
                if self._literals.open:
                    self._shortcuts.forget()
                elif alone and self._tally.boards == before + 1:
                    self._learn(line)

    def _values(self, found: list[Any]) -> Iterator[Numbered]:
        shapes = self._shapes
        if (len(found) > 1 or self._n == 1) and values.are_pairs(found):  # (0, 1) (1, 3) …
            found = [found]
        for value in found:
            if values.is_row(value, shapes.reading.shape):
                if columns := self._grids.add(values.row_cells(value, self._n), self._line):
                    yield from self._board(self._grids.first_line, shapes.grid, columns)
                continue
            self._grids.end()
            if not isinstance(value, list | dict):
                raise Unreadable("cannot read what stands beside the brackets")
            if not value or values.is_minus_one(value):
                self.empty = True
                self._boards.add_empty(self._line)
                continue
            many = isinstance(value, list) and values.one_or_many(iter(value), shapes)[0] != "board"
            for each in value if many else [value]:
                yield from self._board(getattr(each, "line", self._line), self._read, each)

    def _number(self, value: int) -> Iterator[Numbered]:
        """A lone number is a total, except that at n=1 it may be a whole board."""
        reading, tally = self._shapes.reading, self._tally
        may_be_board = self._n == 1 and value in (0, 1) and tally.boards == self._digit_boards
        is_due = reading.bare_total == "before" and self.bare_total is None
        if value == -1 and reading.gives != "count":
            self.empty = True
        elif is_due or not may_be_board or reading.gives == "count" or reading.shape == "pairs":
            tally.add(StatedTotal(value), self._line)
            self.bare_total = self.bare_total or ("after" if tally.boards else "before")
        else:
            digit: tuple[int, int] | None = self._line, value
            if reading.bare_total == "after" or (self._task == "count" and not reading.shape):
                digit, self._held_digit = self._held_digit, digit  # the last one is the total
            if digit:
                self._digit_boards += 1
                board = [[digit[1]]] if reading.shape == "grid" else [digit[1]]
                yield from self._board(digit[0], self._read, board)

    def _board(self, line: int, read: Callable[[Any], Solution], value: Any) -> Iterator[Numbered]:
        self._line = line
        self._full_size = self._full_size or (isinstance(value, Sized) and len(value) == self._n)
        return self._boards.add(line, read, value)

    def _read(self, value: Any) -> Solution:
        is_flat = isinstance(value, list) and value and isinstance(value[0], int)
        if is_flat and len(value) < min(3, self._n) and self._shapes.reading.shape is None:
            raise Unreadable(f"cannot read {value} as a board or a total")
        return values.read_board(value, self._shapes)

    def _learn(self, line: str) -> None:
        reading, latest = self._shapes.reading, self._boards.latest
        if (
            latest
            and self._n > 1
            and reading.shape in ("columns", "pairs")
            and reading.base is not None
        ):
            self._shortcuts.learn(line, latest, reading.base, paired=reading.shape == "pairs")


def _located(error: Exception, line: int) -> Exception:
    message = f"line {line}: {error}"
    return (
        Malformed(message, size=error.size) if isinstance(error, Malformed) else Unreadable(message)
    )
