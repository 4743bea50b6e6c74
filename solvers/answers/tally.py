"""What a printout says about its number of solutions, held against the boards that it shows."""

from solvers.answers.prose import StatedTotal
from solvers.answers.reading import Malformed, Unreadable


class Tally:
    """Keeps stated totals in bounded memory, telling them from a counter that runs with the boards.

    Every total must be right, except that a counter need only be right at the time.
    """

    def __init__(self, n: int) -> None:
        self.boards = 0
        self.other_size: int | None = None
        """The size that some total was stated for, if it is not n."""
        self._n = n
        self._claims: dict[int, int] = {}
        """The first line to state each value."""
        self._counter: list[tuple[int, int, int]] = []
        """The latest two steps of a counter: its value, its line and the boards before it."""
        self._unique: tuple[int, int] | None = None

    def add(self, total: StatedTotal, line: int) -> None:
        if total.size not in (None, self._n):
            self.other_size = total.size
        elif total.unique:
            self._unique = total.value, line
        elif self._continues_counter(total.value):
            self._counter = [*self._counter[-1:], (total.value, line, self.boards)]
        elif len(self._claims) < 8:
            self._claims.setdefault(total.value, line)

    def total(self) -> int | None:
        """The stated total, if any, once it agrees with every other and with the boards."""
        claims = dict(self._claims)
        if self._counter:
            value, line, boards_before = self._counter[-1]
            is_index = len(self._counter) > 1 and value == boards_before == self.boards - 1
            if not is_index:
                claims.setdefault(value, line)
        if not claims and self._unique:
            claims = dict([self._unique])
        for value, line in claims.items():
            if value < 0:
                raise Malformed(f"line {line}: the total {value} is negative")
            if self.boards and value != self.boards:
                said = f"the total is {value:,}" if value else "there is no solution"
                may_be_sample = self.boards == 1 < value and self._n > 1
                hint = ": if that is a sample, add [gives=count]" if may_be_sample else ""
                raise Malformed(f"line {line} says {said}, but it printed {self.boards:,}{hint}")
        if len(claims) > 1:
            stated = " and ".join(f"{value:,} (line {line})" for value, line in claims.items())
            raise Unreadable(f"it printed different totals: {stated}")
        return next(iter(claims), None)

    def deny(self, line: int) -> None:
        """Note a line that says there is no solution."""
        self._claims.setdefault(0, line)

    def _continues_counter(self, value: int) -> bool:
        if not self._counter:
            return value in (0, 1) and self.boards <= 1
        latest, _, boards_before = self._counter[-1]
        return value == latest + 1 and self.boards == boards_before + (1 if self.boards else 0)
