"""The option `model=FILE.py`: another model of the problem, to be judged by the problem's own."""

from solvers.errors import InputError, Unsupported
from solvers.modelling import Modelled
from solvers.modelling.instance import Instance
from solvers.modelling.source import NoModel, Source
from solvers.puzzle import Puzzle


class Reformulation:
    """With no file, it stands for the problem's own model."""

    def __init__(self, file: str | None = None) -> None:
        self._source = Source.of(file) if file else None
        self._built: dict[int, Instance] = {}

    def prepare(self, puzzle: Puzzle) -> Instance | None:
        """Run the file, which is off the clock just as it is for the problem's own."""
        if self._source and puzzle.n not in self._built:
            try:
                self._built[puzzle.n] = self._source.instance(puzzle.n)
            except NoModel as absence:
                raise Unsupported(str(absence)) from None
        return self._built.get(puzzle.n)

    def model(self, puzzle: Puzzle) -> Modelled:
        """A model and all its variables, of which the first `puzzle.width` are a solution."""
        other = self.prepare(puzzle)
        own = puzzle.instance.returned if puzzle.instance else puzzle.width
        if (
            other
            and (other.returned, len(other.bounds)) != (own, puzzle.width)
            and other.returned != puzzle.width
        ):
            unreturned = f", {puzzle.width - own} of them helpers" * (own < puzzle.width)
            raise InputError(
                f"its model returns {other.returned} variables at n={puzzle.n}, "
                f"but a solution of {puzzle.problem} has {puzzle.width}{unreturned}"
            )
        return puzzle.model(other)
