"""What the harness knows about a problem. Any has its model, and queens has much more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from harness.judge.answer import Answer, Clues
from harness.judge.boards import BoardSet
from harness.judge.dice import Examples
from harness.judge.models import cases as any_cases
from harness.judge.models import diagnosis as any_diagnosis
from harness.judge.models import rules as any_rules
from harness.judge.queens import cases as queens_cases
from harness.judge.queens import diagnosis as queens_diagnosis
from harness.judge.queens import rules as queens_rules
from harness.judge.queens import symmetry as queens_symmetry
from solvers.answers.reading import TELLING_SIZE
from solvers.modelling.source import QUEENS
from solvers.puzzle import Puzzle


class Expert(NamedTuple):
    rules: Callable[[Puzzle], any_rules.Rules | queens_rules.Rules] = any_rules.Rules
    cases: Callable[[Examples, int, int], list[Puzzle]] = any_cases.generate_cases
    smaller: Callable[[Puzzle, Sequence[Puzzle]], Iterator[Puzzle]] = any_cases.smaller
    """The steps that shrink a puzzle, given the plain ones that are at hand."""
    find_clues: Callable[[Answer, BoardSet, bool], Clues] = any_diagnosis.find_clues
    diagnose: Callable[[Iterable[Clues]], str | None] = any_diagnosis.diagnose
    telling_size: int = 2
    """A pass needs a solved puzzle of at least this size."""
    sizes_for_diagnosis: range = range(0)
    """Where its bugs are easier to tell apart than on the smallest puzzle."""
    sizes: tuple[range, range, range] | None = None
    """If it needs no model: the sizes to compare, to verify, and to verify if time allows."""
    whole_classes: Callable[[BoardSet, Puzzle], tuple[BoardSet, int]] | None = None
    made_symmetric: Callable[[Iterable[Puzzle]], list[Puzzle]] = list
    """These two are for a problem whose symmetries are known."""


_EXPERTS = {
    QUEENS: Expert(
        queens_rules.Rules,
        queens_cases.generate_cases,
        queens_cases.smaller,
        queens_diagnosis.find_clues,
        queens_diagnosis.diagnose,
        TELLING_SIZE,
        sizes_for_diagnosis=range(5, 9),
        sizes=(range(4, 13), range(1, 9), range(9, 11)),  # 9 and 10 catch arrays of eight
        whole_classes=queens_symmetry.whole_classes,
        made_symmetric=queens_symmetry.made_symmetric,
    )
}


def expert_on(problem: str) -> Expert:
    return _EXPERTS.get(problem) or Expert()
