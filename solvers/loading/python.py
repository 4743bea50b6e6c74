"""From a user's file, module, plug-in or object to the driver that suits it."""

import shlex
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from solvers.answers.reading import Unreadable
from solvers.errors import InputError, suggest
from solvers.loading import console
from solvers.loading.choosing import (
    PROTOCOL_METHODS,
    Candidate,
    as_function,
    callables,
    follows_protocol,
    likeliest,
    members,
    methods,
    protocol_solvers,
)
from solvers.loading.driver import Driver, ProtocolDriver
from solvers.loading.importing import import_file, import_named
from solvers.loading.spec import READING_OPTIONS, Spec, check_options, parameters, split_reading


def load_file(spec: Spec) -> Driver:
    source = Path(spec.target).read_bytes
    try:
        module, printed = _import(spec.target, import_file)
    except (EOFError, IndexError, SystemExit) as error:
        if isinstance(error, EOFError):
            cause, remedy = "reads standard input", _as_program(spec, "")
        elif b"argv" in source() or b"argparse" in source():
            cause, remedy = f"raised {error!r}, perhaps for want of arguments,", _as_program(spec)
        else:
            raise
        raise Unreadable(f"it {cause} when imported: {remedy}") from error
    if spec.member:
        return _drive_member(spec, module, spec.member, InputError)
    return _drive_module(spec, module, printed=printed, script=printed or b"__main__" in source())


def load_module(spec: Spec, folder: str) -> Driver:
    module, _ = _import(spec.target, partial(import_named, folder=folder))
    return _drive_member(spec, module, spec.member or "", InputError)


def load_plugin(spec: Spec, entry_point: str) -> Driver:
    target, _, member = entry_point.partition(":")
    module, printed = _import(target, import_module)
    if member:  # a bad entry point is its author's mistake, and not the user's
        return _drive_member(spec, module, member, AttributeError)
    return _drive_module(spec, module, printed=printed)


def _import(target: str, importer: Callable[[str], ModuleType]) -> tuple[ModuleType, bool]:
    """The module, and whether it printed. That is passed on, and is never an answer."""
    stdout, printed = sys.stdout, False

    def pass_on(data: bytes) -> None:
        nonlocal printed
        printed = True
        console.echo(data, stdout)

    with console.listening(pass_on, target):
        module = importer(target)
    return module, printed


def _drive_member(spec: Spec, module: ModuleType, member: str, missing: type[Exception]) -> Driver:
    thing: Any = module
    for name in member.split("."):
        if not hasattr(parent := thing, name):
            known = members(parent) if isinstance(parent, ModuleType) else dir(parent)
            public = {each.lower(): each for each in known if not each.startswith("_")}
            raise missing(f"{spec.target} has no {name!r}: {suggest(name, public.values())}")
        thing = getattr(parent, name)
    if isinstance(parent, type) and not isinstance(thing, type):
        found = methods(parent.__name__, parent, spec.options)
        return _drive_callable(spec, _only(spec, [c for c in found if c.name.endswith(f".{name}")]))
    return load_object(spec, member, thing)


def _drive_module(
    spec: Spec, module: ModuleType, *, printed: bool = False, script: bool = False
) -> Driver:
    solvers = protocol_solvers(module)
    if len(solvers) > 1:
        raise _several(spec, solvers)
    if solvers:
        return _drive_protocol(spec, *solvers.values())
    found = likeliest(callables(module, spec.options))
    if found:
        return _drive_callable(spec, _only(spec, found))
    remedy = _as_program(spec) if script else "define solve(puzzle) or solve(n)"
    cause = "it prints when imported, but has" if printed else "it has"
    raise Unreadable(f"{cause} no function or class that takes a puzzle or n: {remedy}")


def load_object(spec: Spec, name: str, thing: Any) -> Driver:
    if follows_protocol(thing):
        return _drive_protocol(spec, thing)
    if isinstance(thing, ModuleType):
        return _drive_module(spec, thing)
    if callable(thing) and not isinstance(thing, type):
        candidate = as_function(name, thing, spec.options)
        return _drive_callable(spec, _only(spec, [candidate] if candidate else []))
    return _drive_callable(spec, _only(spec, likeliest(methods(name, thing, spec.options))))


def _drive_protocol(spec: Spec, solver: Any) -> Driver:
    if isinstance(solver, type):
        check_options(spec, parameters(solver) or ())
        return ProtocolDriver(partial(solver, **spec.options))
    if not isinstance(solver, ModuleType):
        check_options(spec, ())
        return ProtocolDriver(lambda: solver)
    return ProtocolDriver(partial(_ModuleSolver, spec, solver))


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
        return ProtocolDriver(lambda: SimpleNamespace(**{role: candidate.bind(spec.options)}))
    from solvers.loading.function import FunctionDriver

    check_options(spec, candidate.accepted, READING_OPTIONS)
    reading, options = split_reading(spec)
    return FunctionDriver(candidate, options, reading, spec.target)


def _only(spec: Spec, candidates: list[Candidate]) -> Candidate:
    if len(candidates) > 1:
        raise _several(spec, (candidate.name for candidate in candidates))
    if not candidates:
        name = spec.member or spec.name
        raise Unreadable(f"{name} cannot be called with just a puzzle or n: name one that can")
    return candidates[0]


def _several(spec: Spec, found: Iterable[str]) -> Unreadable:
    names = list(found)
    example = f", as in {spec.target}:{names[0]}" if spec.takes_member else ""
    return Unreadable(f"it has several solvers ({', '.join(names)}): pick one{example}")


def _as_program(spec: Spec, arguments: str = " {n}") -> str:
    return f"run it as a program, with 'cmd:python {shlex.quote(spec.target)}{arguments}'"
