"""A problem at one size, as data that can be sent anywhere without the code that made it."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple


class Array(NamedTuple):
    """Some variables that follow each other, row by row. A lone variable has the shape `()`."""

    name: str
    shape: tuple[int, ...]

    def names(self) -> Iterator[str]:
        for index in product(*map(range, self.shape)):
            yield f"{self.name}[{','.join(map(str, index))}]" if index else self.name


@dataclass(frozen=True)
class Instance:
    n: int
    digest: str
    """A hash of its domains and constraints."""
    arrays: tuple[Array, ...] = field(compare=False)
    bounds: tuple[range, ...] = field(compare=False, repr=False)
    """Each variable's values."""
    returned: int = field(compare=False)
    """How many variables the function returned. The rest are those that it only used."""
    idle: tuple[str, ...] = field(compare=False)
    """The variables with several values that are in no constraint."""
    sized: bool = field(compare=False)
    """False if the problem is a single puzzle, whose n is 1."""
    pickled: bytes = field(compare=False, repr=False)

    def unpack(self) -> tuple[list[Any], list[Any]]:
        """New copies of its constraints and its variables, as values live on the variables."""
        from cpmpy.expressions.variables import _BoolVarImpl, _IntVarImpl

        constraints, variables, counters = pickle.loads(self.pickled)
        # CPMpy tells variables apart by name, and numbers its own from these counters.
        for kind, counter in zip((_BoolVarImpl, _IntVarImpl), counters, strict=True):
            kind.counter = max(kind.counter, counter)
        return constraints, variables
