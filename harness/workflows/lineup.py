"""From what the user typed or passed to the specs of the solvers that will run."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.machinery import PathFinder
from pathlib import Path

from harness.results.storage import as_saved
from solvers.advice import suited
from solvers.errors import InputError
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import BUILTINS, entries, lookup, plugins
from solvers.spec import Spec, parse_spec, split_specs

_STANDARD = ("marks", "array", "bitmask", "simd", "cpsat", "pyconstraint")
_LARGEST_ROW_BY_ROW = 16
_NOT_SOLVERS = re.compile(r"[._].*|conftest\.py")


@dataclass(frozen=True)
class Pick:
    spec: Spec
    named: bool
    """Whether the user asked for this very solver, so that it must run and pass."""


def pick_solvers(wanted: object, note: Callable[[str], None]) -> list[Pick]:
    """`wanted` is a spec, a path, a Python solver, or any number of those."""
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str)
    items = list(wanted) if several else [wanted]  # type: ignore[call-overload]
    picks = [pick for item in items for pick in _expand(item, note)]
    named = {pick.spec.name for pick in picks if pick.named}
    by_name: dict[str, Pick] = {}
    for pick in picks:
        name = as_saved(pick.spec.name)
        pick = replace(pick, spec=replace(pick.spec, name=name))
        if pick.named and name in by_name:
            raise InputError(f"two solvers are called {name}: label one, as in other={name}")
        if pick.named or name not in named:
            by_name[name] = pick
    if not by_name:
        raise InputError("no solver is given: name one, such as bitmask or mine.py")
    return list(by_name.values())


def pick_one(wanted: str | None, puzzle: Puzzle, task: Task) -> Pick:
    """The solver that the user named, or else the best one for the puzzle."""
    if wanted is None:
        if not (names := suited(puzzle, task)):
            hint = "" if task == "first" else ": for one solution, use solve --limit 1"
            raise InputError(f"no built-in solver can search a board of n={puzzle.n:,}{hint}")
        wanted = names[0]
    first, *others = pick_solvers(wanted, note=lambda text: None)
    if others:
        raise InputError(f"--solver takes one solver, but {wanted} is {len(others) + 1}")
    return first


def default_solvers(
    task: Task, puzzles: Sequence[Puzzle], from_files: bool, note: Callable[[str], None]
) -> list[Pick]:
    plain = all(puzzle.plain for puzzle in puzzles)
    small = all(puzzle.n <= _LARGEST_ROW_BY_ROW for puzzle in puzzles)
    names: Sequence[str]
    if task == "first" and plain:
        # Local search can only give up where there is no solution, which would fail the run.
        hopeless = any(puzzle.n in (2, 3) for puzzle in puzzles)
        names = ["forward", *["minconflicts"] * (not hopeless), "construct", "cpsat"]
    elif task == "first" or from_files or not (plain or small):
        engines = [name for name in ("pysat", "clingo") if BUILTINS[name].available]
        names = [*["bitmask", "simd"] * small, "forward", "cpsat", *engines]
    else:
        names = _STANDARD if task == "all" else ["bitmask", "simd", "forward", "cpsat"]
    return list(_available([*names, *plugins()], note))


def _expand(item: object, note: Callable[[str], None]) -> Iterator[Pick]:
    if not isinstance(item, str | os.PathLike):
        yield Pick(_object_spec(item), named=True)
        return
    for text in split_specs(os.fspath(item)):
        if text == "all":
            yield from _available(entries(), note)
            continue
        spec = parse_spec(text)
        unknown = spec.kind == "name" and spec.target not in BUILTINS | plugins()
        if spec.kind == "folder" or (unknown and os.path.isdir(spec.target)):  # noqa: PTH112
            yield from (Pick(member, named=True) for member in _folder(spec))
        else:
            _check_exists(spec, unknown)
            yield Pick(spec, named=True)


def _available(names: Iterable[str], note: Callable[[str], None]) -> Iterator[Pick]:
    for entry in map(lookup, names):
        if entry.library and not entry.available:
            note(f"{entry.name} is left out, as its library is missing: {entry.library.install}")
        else:
            yield Pick(parse_spec(entry.name), named=False)


def _check_exists(spec: Spec, unknown: bool) -> None:
    is_file = os.path.isfile(spec.target)  # noqa: PTH113 - never raises, unlike Path.is_file
    if spec.kind == "file" and not is_file:
        raise InputError(f"there is no file {spec.target}: check the path")
    if unknown and is_file:
        raise InputError(
            f"{spec.target} is not a Python file: run a program as 'cmd:./a.out {{n}}'"
        )
    if spec.kind == "name":
        lookup(spec.target)


def _folder(spec: Spec) -> Iterator[Spec]:
    try:
        files = sorted(Path(spec.target).iterdir())
    except OSError as error:
        raise InputError(f"cannot read the folder {spec.target}: {error.strerror}") from None
    files = [f for f in files if f.suffix == ".py" and not _NOT_SOLVERS.fullmatch(f.name)]
    if not files:
        raise InputError(f"there is no .py file in {spec.target}: name a folder of solvers")
    options = spec.text.removeprefix(spec.target)
    for file in files:
        name = str(file) if spec.name == spec.text else f"{spec.name}/{file.name}"
        yield replace(spec, name=name, kind="file", target=str(file), text=f"{file}{options}")


def _object_spec(solver: object) -> Spec:
    import cloudpickle

    name = getattr(solver, "__name__", type(solver).__name__)
    module = sys.modules.get(getattr(solver, "__module__", None) or "")
    # A test module, say, may have been imported from a place where a worker would not look.
    stranded = module is not None and not PathFinder.find_spec(module.__name__.partition(".")[0])
    try:
        if stranded:
            cloudpickle.register_pickle_by_value(module)
        return Spec(name, "object", name, text=name, pickled=cloudpickle.dumps(solver))
    except Exception as error:
        raise InputError(
            f"{name} cannot be sent to a worker ({error}): put it in a file"
        ) from error
    finally:
        if stranded:
            cloudpickle.unregister_pickle_by_value(module)
