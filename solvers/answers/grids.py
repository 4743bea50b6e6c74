"""Gathering printed rows into grids, without ever borrowing a row from the next board."""

from solvers.answers.cells import QueenFinder, unflattened
from solvers.answers.reading import TELLING_SIZE, Malformed


class Grids:
    """A grid is as tall as its first row is wide, and its rows are evenly spaced."""

    def __init__(self, n: int) -> None:
        self.first_line = 0
        self._n = n
        self._finder = QueenFinder()
        self._known: dict[str, int] = {}
        self._columns: list[int] = []
        self._symbols: set[str] = set()
        self._width = 0
        self._spacing: int | None = None
        self._latest_line = 0
        self._ruling, self._rulings = "", 0

    @property
    def open(self) -> bool:
        return bool(self._columns)

    @property
    def full_size(self) -> bool:
        """Whether the latest grid, whole or not, is as wide as the board."""
        return self._width == self._n or self._rulings >= self._n

    def add(self, cells: str, line: int) -> list[int] | None:
        """Take a row, and give the queens' columns if it completes a grid."""
        columns = self._columns
        if not columns:
            self.first_line, self._width, self._rulings = line, len(cells), 0
        elif line - self._latest_line != self._spacing:
            if self._spacing is not None:
                self.end()
            self._spacing = line - self._latest_line
        if len(cells) != self._width:
            raise Malformed(f"a row has {len(cells)} cells, but the one above has {self._width}")
        if (column := self._known.get(cells)) is None:
            if not columns and (rows := unflattened(cells, self._n)):
                return list(map(self._finder.column, rows))
            column = self._finder.column(cells)
            self._symbols.update(cells)
            if len(cells) <= 256 and len(self._known) < 4096:
                self._known[cells] = column
        columns.append(column)
        self._latest_line = line
        if len(columns) < self._width:
            return None
        self._columns = []
        return columns

    def add_ruling(self, cells: str, line: int) -> None:
        """Take a line such as `----`, which is a rule unless it stands where a row should."""
        if len(cells) != self._n:
            return
        if self.open and self._symbols.issuperset(cells):
            self.add(cells, line)
        stacked = cells == self._ruling and line - self._latest_line <= (self._spacing or 1)
        if not self.open:
            self._rulings = self._rulings + 1 if stacked else 1
            self._ruling, self._latest_line = cells, line
        if self._rulings >= max(self._n, TELLING_SIZE):
            raise Malformed(f"the grid that ends here, of rows {cells[:40]}, has no queens")

    def end(self) -> None:
        """Note that something other than a row has come, so that no grid may be unfinished."""
        self._rulings = 0
        if rows := len(self._columns):
            raise Malformed(
                f"the grid that starts on line {self.first_line} is {self._width} cells wide, "
                f"but ends after {rows} {'row' if rows == 1 else 'rows'}"
            )
