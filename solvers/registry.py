"""The solvers that have a name: the built-in ones and installed plug-ins. Nothing is imported."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from solvers.errors import InputError, install_line, suggest
from solvers.modelling.source import QUEENS
from solvers.protocol import TASKS, Task, Unsupported
from solvers.puzzle import MAX_N, Puzzle

if TYPE_CHECKING:
    from importlib.metadata import Distribution

PLUGIN_GROUP = "queens_harness.solvers"

Problems = str | Collection[str]
"""The names of the problems that a solver takes, or `"any"`."""


@dataclass(frozen=True)
class Library:
    """What a solver is built on."""

    module: str
    distributions: tuple[str, ...]
    extra: str | None = None

    @cached_property
    def found(self) -> bool:
        return find_spec(self.module) is not None

    @property
    def install(self) -> str:
        return install_line(self.extra)

    @property
    def version(self) -> str | None:
        """The installed distribution and its version, such as `ortools 9.15`."""
        return next((f"{name} {found.version}" for name, found in self._installed()), None)

    @property
    def as_installed(self) -> bool:
        """Whether an import would find the installed copy, and not something in front of it."""
        module = find_spec(self.module)
        origin = module.origin or "" if module else ""
        homes = (str(found.locate_file(self.module)) for _, found in self._installed())
        return any(origin.startswith(home) for home in homes)

    def _installed(self) -> Iterator[tuple[str, "Distribution"]]:
        from importlib import metadata  # slow to import, and most workers never need it

        for name in self.distributions:
            yield from ((name, found) for found in metadata.distributions(name=name))


class When(Enum):
    """The kinds of work for which a solver can be advised. `advice.py` tells which apply."""

    SMALL = auto()
    FEW_FREE_ROWS = auto()
    LISTING = auto()
    SMALL_PLAIN_LISTING = auto()
    FIRST = auto()
    PLAIN_OR_HUGE_FIRST = auto()
    TIGHT = auto()
    """Few squares are open, so the work is in refuting: clause learning wins as rows grow."""
    TIGHT_LISTING = auto()
    TIGHT_FIRST = auto()
    TIGHT_UP_TO_20 = auto()
    TIGHT_UP_TO_32 = auto()
    MODEL = auto()
    """Any problem but queens."""
    OTHERWISE = auto()


Comparison = Literal[
    "all", "count", "first", "first, all solvable", "hard", "hard, all small", "model"
]
"""The kinds of comparison that a solver can join by default."""


@dataclass(frozen=True)
class Entry:
    """All that is known of a named solver without loading it. `target` is `module:attribute`."""

    name: str
    target: str
    description: str
    library: Library | None = None
    tasks: tuple[Task, ...] = TASKS
    largest_n: int = MAX_N
    most_free_rows: int = MAX_N
    plain_only: bool = False
    """These three limits are for queens."""
    problems: Problems = (QUEENS,)
    most_variables: int = MAX_N
    translator: str | None = None
    """What turns a problem's model into its input. Solvers that share one could share a mistake."""
    knows_queens: bool = True
    """Whether it needs no translator for queens."""
    counts_parts: bool = False
    """Whether it has `count_parts`, which takes many parts at once, and ranges of a join's jobs."""
    caveats: Mapping[str, str] = field(default_factory=dict)
    """What to say of a statistic of its own where that is compared with others'."""
    has_watch: bool = False
    """Whether it has `watch`, and so can be traced."""
    advised: Mapping[When, int] = field(default_factory=dict)
    """Its place among the solvers for each kind of work. Without one it comes last."""
    compared: tuple[Comparison, ...] = ()
    builtin: bool = True

    @property
    def available(self) -> bool:
        return self.library is None or self.library.found

    @property
    def complete(self) -> bool:
        """Whether it is one of our exhaustive searches, and so may witness that no more exist."""
        return self.builtin and "all" in self.tasks

    def refusal(self, puzzle: Puzzle) -> str | None:
        """Why it cannot take a puzzle, told without looking at any row."""
        if refusal := refuse_problem(self.name, self.problems, puzzle):
            return refusal
        if puzzle.instance:
            is_too_wide = puzzle.width > self.most_variables
            return (
                f"{self.name} takes up to {self.most_variables:,} variables"
                if is_too_wide
                else None
            )
        if puzzle.n > self.largest_n:
            return f"{self.name} takes boards up to n={self.largest_n:,}"
        if puzzle.free_rows > self.most_free_rows:
            return f"{self.name} takes up to {self.most_free_rows:,} rows without a placed queen"
        if self.plain_only and not puzzle.plain:
            return f"{self.name} takes plain boards only"
        return None

    def kin(self, puzzle: Puzzle, *, has_model_file: bool = False) -> frozenset[str]:
        """What it rests on for this puzzle. Solvers that share any never confirm each other."""
        is_translated = puzzle.instance or has_model_file or not self.knows_queens
        return frozenset(filter(None, [self.name, self.translator if is_translated else None]))


def refuse_problem(solver: str, problems: Problems, puzzle: Puzzle) -> str | None:
    names = [problems] if isinstance(problems, str) else list(problems)
    if "any" in names or puzzle.problem in names:
        return None
    return f"{solver} takes only {', '.join(names)}"


def _textbook_search(name: str, member: str, description: str, place: int) -> Entry:
    return Entry(
        name,
        f"solvers.handwritten.{name}:{member}",
        description,
        _CPMPY,
        largest_n=128,
        problems="any",
        most_variables=400,  # one stack frame per variable
        translator="the constraint network",
        knows_queens=False,
        has_watch=True,
        advised={When.MODEL: place},
        compared=("model",),
    )


_CPMPY = Library("cpmpy", ("cpmpy",))
_ENTRIES = (
    Entry(
        "marks",
        "solvers.handwritten.marks:Marks",
        "backtracking on a matrix of attacks",
        largest_n=128,  # n snapshots of n² squares
        has_watch=True,
        advised={When.OTHERWISE: 19},
        compared=("all",),
    ),
    Entry(
        "array",
        "solvers.handwritten.array:Array",
        "backtracking on an array of columns",
        largest_n=400,  # one stack frame per row
        has_watch=True,
        advised={When.OTHERWISE: 20},
        compared=("all",),
    ),
    Entry(
        "bitmask",
        "solvers.handwritten.bitmask:Bitmask",
        "backtracking on three integers",
        largest_n=400,
        has_watch=True,
        advised={
            When.SMALL: 1,
            When.FEW_FREE_ROWS: 2,
            When.SMALL_PLAIN_LISTING: 2,
            When.OTHERWISE: 17,
        },
        compared=("all", "count", "hard, all small"),
    ),
    Entry(
        "simd",
        "solvers.simd:Simd",
        "compiled vector search, n ≤ 32",
        Library("numba", ("numba",)),
        largest_n=32,  # a row is one vector lane
        counts_parts=True,
        caveats={"nodes": "searches up to symmetry, so its nodes are of another tree"},
        advised={When.LISTING: 1, When.FIRST: 2, When.OTHERWISE: 15},
        compared=("all", "count", "hard, all small"),
    ),
    Entry(
        "forward",
        "solvers.handwritten.forward:Forward",
        "forward checking, fewest options first",
        largest_n=20_000,
        most_free_rows=2_000,
        advised={
            When.SMALL: 2,
            When.FEW_FREE_ROWS: 1,
            When.FIRST: 1,
            When.TIGHT_UP_TO_20: 1,
            When.TIGHT_UP_TO_32: 4,
            When.OTHERWISE: 10,
        },
        compared=("count", "first", "hard"),
    ),
    Entry(
        "minconflicts",
        "solvers.handwritten.minconflicts:MinConflicts",
        "seeded local search",
        tasks=("first",),
        advised={When.PLAIN_OR_HUGE_FIRST: 2, When.OTHERWISE: 16},
        compared=("first, all solvable",),  # where there is no solution, it can only give up
    ),
    Entry(
        "construct",
        "solvers.handwritten.construct:Construct",
        "closed form, plain boards",
        tasks=("first",),
        plain_only=True,
        advised={When.PLAIN_OR_HUGE_FIRST: 1, When.OTHERWISE: 21},
        compared=("first",),
    ),
    _textbook_search("bt", "Backtracking", "backtracking", 5),
    _textbook_search("fc", "ForwardChecking", "forward checking", 2),
    _textbook_search("mac", "ArcConsistency", "maintained arc consistency", 3),
    # The engines model only the open squares, so n itself does not matter.
    Entry(
        "cpsat",
        "solvers.engines.cpsat:CpSat",
        "OR-Tools CP-SAT model",
        Library("ortools", ("ortools",)),
        most_free_rows=256,
        problems="any",
        translator="CPMpy",
        advised={When.MODEL: 1, When.TIGHT: 5, When.OTHERWISE: 12},
        compared=("all", "count", "first", "hard", "model"),
    ),
    Entry(
        "pyconstraint",
        "solvers.engines.pyconstraint:PyConstraint",
        "python-constraint model",
        Library("constraint", ("python-constraint2", "python-constraint")),
        most_free_rows=256,
        problems="any",
        most_variables=400,
        translator="the constraint network",
        advised={When.MODEL: 4, When.OTHERWISE: 18},
        compared=("all", "model"),
    ),
    Entry(
        "pysat",
        "solvers.engines.pysat:PySat",
        "SAT encoding",
        Library("pysat", ("python-sat",), extra="pysat"),
        most_free_rows=128,  # a clause per attacking pair: cubic
        advised={When.TIGHT_FIRST: 2, When.TIGHT: 3, When.OTHERWISE: 14},
        compared=("hard",),
    ),
    Entry(
        "clingo",
        "solvers.engines.clingo:Clingo",
        "answer-set program",
        Library("clingo", ("clingo",), extra="clingo"),
        most_free_rows=256,
        advised={When.TIGHT_LISTING: 2, When.TIGHT: 3, When.OTHERWISE: 11},
        compared=("hard",),
    ),
    Entry(
        "choco",
        "solvers.engines.choco:Choco",
        "Choco constraint model",
        Library("pychoco", ("pychoco",), extra="choco"),
        most_free_rows=256,
        advised={When.OTHERWISE: 13},
    ),
    Entry(
        "cpmpy",
        "solvers.engines.cpmpy:Cpmpy",
        "any engine that CPMpy has",
        _CPMPY,
        largest_n=200,
        problems="any",
        translator="CPMpy",
        knows_queens=False,
    ),
)
BUILTINS = {entry.name: entry for entry in _ENTRIES}


def require_supported(solver: str, puzzle: Puzzle) -> None:
    """Raise `Unsupported` if the puzzle is beyond the limits in a built-in solver's entry."""
    if refusal := BUILTINS[solver].refusal(puzzle):
        raise Unsupported(refusal)


@cache
def plugins() -> dict[str, Entry]:
    """Installed plug-ins. One whose name is taken goes by `distribution/name`."""
    from importlib import metadata

    found: dict[str, Entry] = {}
    points = [
        (point.dist, point) for point in metadata.entry_points(group=PLUGIN_GROUP) if point.dist
    ]
    for distribution, point in sorted(points, key=lambda pair: (pair[0].name, pair[1].name)):
        taken = point.name in BUILTINS or point.name in found or point.name == "all"
        name = f"{distribution.name}/{point.name}" if taken else point.name
        library = Library(point.module.partition(".")[0], (distribution.name,))
        summary = distribution.metadata.get_all("Summary") or [f"plug-in from {distribution.name}"]
        target = f"{point.module}:{point.attr or ''}"
        found[name] = Entry(name, target, summary[0], library, builtin=False)
    return found


def entries() -> dict[str, Entry]:
    """Every named solver, available or not."""
    return BUILTINS | plugins()


def lookup(name: str) -> Entry:
    """The entry called `name`, or an `InputError` that gives the nearest name."""
    if entry := BUILTINS.get(name) or plugins().get(name):
        return entry
    for entry in plugins().values():
        if entry.library and name == f"{entry.library.distributions[0]}/{entry.name}":
            return entry
    raise InputError(f"unknown solver {name!r}: {suggest(name, entries())}")
