"""The solvers that have a name: the built-in ones and installed plug-ins. Nothing is imported."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from solvers.errors import InputError, install_line, suggest
from solvers.protocol import TASKS, Task
from solvers.spec import Spec

if TYPE_CHECKING:
    from importlib.metadata import Distribution

PLUGIN_GROUP = "queens_harness.solvers"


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


@dataclass(frozen=True)
class Entry:
    """A named solver. `target` is `module:attribute`."""

    name: str
    target: str
    description: str
    library: Library | None = None
    tasks: tuple[Task, ...] = TASKS
    builtin: bool = True

    @property
    def available(self) -> bool:
        return self.library is None or self.library.found

    @property
    def complete(self) -> bool:
        """Whether it is one of our exhaustive searches, and so may witness that no more exist."""
        return self.builtin and "all" in self.tasks


def _builtin(
    target: str, description: str, library: Library | None = None, tasks: tuple[Task, ...] = TASKS
) -> tuple[str, Entry]:
    name = target.partition(":")[0].rpartition(".")[2]
    return name, Entry(name, f"solvers.{target}", description, library, tasks)


_NUMBA = Library("numba", ("numba",))
_ORTOOLS = Library("ortools", ("ortools",))
_CONSTRAINT = Library("constraint", ("python-constraint2", "python-constraint"))
_PYSAT = Library("pysat", ("python-sat",), extra="pysat")
_CLINGO = Library("clingo", ("clingo",), extra="clingo")
_CHOCO = Library("pychoco", ("pychoco",), extra="choco")

BUILTINS = dict(
    [
        _builtin("handwritten.marks:Marks", "backtracking on a matrix of attacks"),
        _builtin("handwritten.array:Array", "backtracking on an array of columns"),
        _builtin("handwritten.bitmask:Bitmask", "backtracking on three integers"),
        _builtin("handwritten.simd:Simd", "compiled vector search, n ≤ 32", _NUMBA),
        _builtin("handwritten.forward:Forward", "forward checking, fewest options first"),
        _builtin("handwritten.minconflicts:MinConflicts", "seeded local search", tasks=("first",)),
        _builtin("handwritten.construct:Construct", "closed form, plain boards", tasks=("first",)),
        _builtin("engines.cpsat:CpSat", "OR-Tools CP-SAT model", _ORTOOLS),
        _builtin("engines.pyconstraint:PyConstraint", "python-constraint model", _CONSTRAINT),
        _builtin("engines.pysat:PySat", "SAT encoding", _PYSAT),
        _builtin("engines.clingo:Clingo", "answer-set program", _CLINGO),
        _builtin("engines.choco:Choco", "Choco constraint model", _CHOCO),
    ]
)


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


def builtin(spec: Spec) -> Entry | None:
    """The entry of the built-in solver that `spec` names, if it names one."""
    return BUILTINS.get(spec.target) if spec.kind == "name" else None


def lookup(name: str) -> Entry:
    """The entry called `name`, or an `InputError` that gives the nearest name."""
    if entry := BUILTINS.get(name) or plugins().get(name):
        return entry
    for entry in plugins().values():
        if entry.library and name == f"{entry.library.distributions[0]}/{entry.name}":
            return entry
    raise InputError(f"unknown solver {name!r}: {suggest(name, entries())}")
