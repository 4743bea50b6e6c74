"""From a user's file, module, plug-in or object to the driver that suits it."""

import shlex
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from solvers.driver import Driver
from solvers.errors import InputError, suggest
from solvers.foreign import choosing, console
from solvers.foreign.candidates import (
    PROTOCOL_METHODS,
    Candidate,
    as_function,
    follows_protocol,
    methods,
)
from solvers.foreign.importing import import_file, import_named
from solvers.native import Native
from solvers.notation.reading import Unreadable
from solvers.options import READING_OPTIONS, check_options, parameters, split_reading
from solvers.registry import lookup
from solvers.spec import Spec


def load_python(spec: Spec) -> Driver:
    if spec.kind == "object":
        import pickle

        return _drive(spec, spec.name, pickle.loads(spec.pickled or b""))
    target, member = spec.target, spec.member
    if spec.kind == "name":
        target, _, member = lookup(spec.target).target.partition(":")
    module, printed = _import(spec, target)
    if not member:
        return _drive_module(spec, module, printed=printed)
    *path, last = member.split(".")
    parent: Any = module
    for name in path:
        parent = _member(spec, parent, name)
    thing = _member(spec, parent, last)
    if isinstance(parent, type) and not isinstance(thing, type):
        found = methods(parent.__name__, parent, spec.options)
        named = [each for each in found if each.name.endswith(f".{last}")]
        return _drive_callable(spec, _only(spec, named))
    return _drive(spec, member, thing)


def _import(spec: Spec, target: str) -> tuple[ModuleType, bool]:
    """The module, and whether it printed. That is passed on, and is never an answer."""
    stdout, printed = sys.stdout, False

    def pass_on(data: bytes) -> None:
        nonlocal printed
        printed = True
        console.echo(data, stdout)

    try:
        with console.listening(pass_on, target):
            if spec.kind == "name":
                __import__(target)
                return sys.modules[target], printed
            module = (
                import_file(target) if spec.kind == "file" else import_named(target, spec.folder)
            )
    except (EOFError, IndexError, SystemExit) as error:
        if spec.kind != "file":
            raise
        if isinstance(error, EOFError):
            cause, remedy = "reads standard input", _as_program(spec, "")
        elif b"argv" in (source := Path(target).read_bytes()) or b"argparse" in source:
            cause, remedy = f"raised {error!r}, perhaps for want of arguments,", _as_program(spec)
        else:
            raise
        raise Unreadable(f"it {cause} when imported: {remedy}") from error
    return module, printed


def _member(spec: Spec, parent: Any, name: str) -> Any:
    if hasattr(parent, name):
        return getattr(parent, name)
    known = choosing.members(parent) if isinstance(parent, ModuleType) else dir(parent)
    public = {each.lower(): each for each in known if not each.startswith("_")}
    hint = suggest(name, public.values())
    # A plug-in's entry point is its author's mistake, and not the user's.
    error = AttributeError if spec.kind == "name" else InputError
    raise error(f"{spec.target} has no {name!r}: {hint}")


def _drive_module(spec: Spec, module: ModuleType, *, printed: bool) -> Driver:
    solvers = choosing.protocol_solvers(module)
    if len(solvers) > 1:
        raise _several(spec, solvers)
    if solvers:
        return _drive_protocol(spec, *solvers.values())
    found = choosing.likeliest(choosing.callables(module, spec.options))
    if found:
        return _drive_callable(spec, _only(spec, found))
    remedy = "define solve(puzzle) or solve(n)"
    if spec.kind == "file" and (printed or b"__main__" in Path(spec.target).read_bytes()):
        remedy = _as_program(spec)
    cause = "it prints when imported, but has" if printed else "it has"
    raise Unreadable(f"{cause} no function or class that takes a puzzle or n: {remedy}")


def _drive(spec: Spec, name: str, thing: Any) -> Driver:
    if follows_protocol(thing):
        return _drive_protocol(spec, thing)
    if isinstance(thing, ModuleType):
        return _drive_module(spec, thing, printed=False)
    if callable(thing) and not isinstance(thing, type):
        candidate = as_function(name, thing, spec.options)
        return _drive_callable(spec, _only(spec, [candidate] if candidate else []))
    return _drive_callable(
        spec, _only(spec, choosing.likeliest(methods(name, thing, spec.options)))
    )


def _drive_protocol(spec: Spec, solver: Any) -> Driver:
    if isinstance(solver, type):
        check_options(spec, parameters(solver) or ())
        return Native(partial(solver, **spec.options))
    if not isinstance(solver, ModuleType):
        check_options(spec, ())
        return Native(lambda: solver)
    return Native(partial(_ModuleSolver, spec, solver))


class _ModuleSolver:
    """A module's `solve`, `count` and `first`, without a namesake such as `itertools.count`."""

    def __init__(self, spec: Spec, module: ModuleType) -> None:
        self._module = module
        accepted = []
        for name in PROTOCOL_METHODS:
            function = getattr(module, name, None)
            if function and follows_protocol(SimpleNamespace(solve=function)):
                own = (parameters(function) or [])[1:]
                accepted += own
                names = {parameter.name for parameter in own}
                takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in own)
                options = {k: v for k, v in spec.options.items() if takes_any or k in names}
                setattr(self, name, partial(function, **options))
        check_options(spec, accepted)
        self.warm_up = getattr(module, "warm_up", None)

    @property
    def stats(self) -> Any:
        return getattr(self._module, "stats", None)


def _drive_callable(spec: Spec, candidate: Candidate) -> Driver:
    if candidate.takes == "puzzle":
        check_options(spec, candidate.accepted)
        names = (candidate.name.rpartition(".")[2], getattr(candidate.function, "__name__", ""))
        role = next((name for name in names if name in ("count", "first")), "solve")
        return Native(lambda: SimpleNamespace(**{role: candidate.bind(spec.options)}))
    from solvers.foreign.function import Function

    check_options(spec, candidate.accepted, READING_OPTIONS)
    reading, options = split_reading(spec)
    return Function(candidate, options, reading, spec.target)


def _only(spec: Spec, candidates: list[Candidate]) -> Candidate:
    if len(candidates) > 1:
        raise _several(spec, (candidate.name for candidate in candidates))
    if not candidates:
        name = spec.member or spec.name
        raise Unreadable(f"{name} cannot be called with just a puzzle or n: name one that can")
    return candidates[0]


def _several(spec: Spec, found: Iterable[str]) -> Unreadable:
    names = list(found)
    example = f", as in {spec.target}:{names[0]}" if spec.kind in ("file", "module") else ""
    return Unreadable(f"it has several solvers ({', '.join(names)}): pick one{example}")


def _as_program(spec: Spec, arguments: str = " {n}") -> str:
    return f"run it as a program, with 'cmd:python {shlex.quote(spec.target)}{arguments}'"
