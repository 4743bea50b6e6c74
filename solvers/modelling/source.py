"""Where a problem comes from: a built-in name, a file, or a function."""

import dis
import inspect
import os
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Self

from solvers.errors import InputError, suggest
from solvers.modelling.instance import Instance
from solvers.modelling.xcsp3 import read_xcsp3

QUEENS = "queens"
_BUILT_IN = Path(__file__).parents[1] / "problems"
_LARGEST_BUILT_IN = 200

Named = str | os.PathLike[str] | Callable[..., Any]
"""A built-in problem's name, `FILE.py`, `FILE.py:function`, `FILE.xml`, or a function."""


@cache
def builtin_problems() -> tuple[str, ...]:
    names = [module.name for module in pkgutil.iter_modules([str(_BUILT_IN)])]
    return tuple(sorted(names, key=lambda name: (name != QUEENS, name)))


def file_of(name: str) -> str | None:
    """The path in `FILE.py`, `FILE.py:function` or `FILE.xml`."""
    found = re.fullmatch(r"(?is)(.*\.(?:py|xml))(?::\w+)?", name)
    return found[1] if found else None


class NoModel(InputError):
    """The function returned `None` or failed an assertion: there is no puzzle of that size."""


@dataclass(frozen=True)
class Source:
    name: str
    path: Path | None = None
    member: str | None = None
    function: Callable[..., Any] | None = None

    @classmethod
    def of(cls, named: Named) -> Self:
        """No code is run."""
        if callable(named):
            return cls(f"{getattr(named, '__name__', 'problem')}()", function=named)
        if not isinstance(named, str | os.PathLike):
            raise InputError(f"a problem is a name, a file or a function, not {named!r}")
        if (name := os.fspath(named)) in builtin_problems():
            return cls(name)
        if not (file := file_of(name)):
            hint = suggest(name, builtin_problems())
            raise InputError(f"unknown problem {name!r}: {hint} (or name a .py or .xml file)")
        if not os.path.isfile(file):  # noqa: PTH113 - never raises, unlike Path.is_file
            raise InputError(f"there is no file {file}: check the path")
        return cls(name, Path(file).resolve(), name[len(file) + 1 :] or None)

    @property
    def builtin(self) -> bool:
        return not (self.path or self.function)

    @contextmanager
    def opened(self) -> Iterator["Opened"]:
        """Run its file, in this process and with no limits."""
        if self.function:
            yield Opened(self.name, self.function)
        elif not self.path:
            module = import_module(f"solvers.problems.{self.name}")
            yield Opened(self.name, getattr(module, self.name), module.SIZES, _LARGEST_BUILT_IN)
        elif self.path.suffix.lower() == ".xml":
            yield Opened(self.name, partial(read_xcsp3, self.path))
        else:
            with _imported(self.path) as module:
                yield Opened(self.name, self._function_in(module), getattr(module, "SIZES", None))

    def instance(self, n: int) -> Instance:
        with self.opened() as problem:
            return problem.instance(n)

    def _function_in(self, module: ModuleType) -> Any:
        own = {
            name: each
            for name, each in vars(module).items()
            if inspect.isfunction(each) and each.__module__ == module.__name__
        }
        if self.member:
            if not callable(named := getattr(module, self.member, None)):
                raise InputError(
                    f"{self.name}: there is no such function: {suggest(self.member, own)}"
                )
            return named
        fit = [name for name, each in own.items() if _could_be_a_problem(each) and name[0] != "_"]
        first, *others = [name for name in fit if _makes_a_model(own[name], set())] or fit or [""]
        needy = [name for name, each in own.items() if _makes_a_model(each, set())]
        if needy and first not in needy and not _could_be_a_problem(own[needy[0]]):
            form = "call it from a function that takes only n, and returns the model and variables"
            raise InputError(f"{self.name} has no model that can be used, but {needy[0]}: {form}")
        if not first:
            form = "write a function that takes n, and returns a CPMpy model and its variables"
            raise InputError(f"{self.name} has no model: {form}")
        if others:
            names = ", ".join([first, *others])
            raise InputError(
                f"{self.name} has several models ({names}): pick one, as in {self.name}:{first}"
            )
        return own[first]


@dataclass(frozen=True)
class Opened:
    name: str
    function: Callable[..., Any]
    sizes: Sequence[int] | None = None
    """Those that its file suggests, as `SIZES`."""
    largest_n: int | None = None

    @property
    def sized(self) -> bool:
        return bool(inspect.signature(self.function).parameters)

    def instance(self, n: int) -> Instance:
        """Raises `InputError`, or whatever the function raises."""
        from solvers.modelling.packing import Unfit, pack

        if not self.sized and n != 1:
            raise InputError(f"{self.name} is a single puzzle, which has no sizes: leave out --n")
        if self.largest_n and n > self.largest_n:
            raise InputError(f"{self.name} is modelled up to n={self.largest_n}, not {n:,}")
        subject = f"{self.name} at n={n}" if self.sized else self.name
        if (modelled := self.function(*[n] * self.sized)) is None:
            raise NoModel(f"{subject} returns no model")
        try:
            return pack(modelled, n, sized=self.sized)
        except Unfit as reason:
            raise InputError(f"{subject} {reason}") from None


@contextmanager
def _imported(path: Path) -> Iterator[ModuleType]:
    """It and the files beside it are forgotten afterwards, so that an edit is always seen."""
    module, before = ModuleType("_problem"), set(sys.modules)
    module.__file__, sys.modules[module.__name__] = str(path), module
    sys.path.append(folder := str(path.parent))
    sys.dont_write_bytecode, was_set = True, sys.dont_write_bytecode

    def forget() -> None:
        for name in set(sys.modules) - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == path.parent:
                del sys.modules[name]

    try:
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        forget()  # already, so that a constraint class of its own is pickled whole
        yield module
    finally:
        forget()
        sys.path.remove(folder)
        sys.dont_write_bytecode = was_set


def _could_be_a_problem(function: Any) -> bool:
    """Whether it needs at most one argument, and returns something."""
    others = [*inspect.signature(function).parameters.values()][1:]
    needs_more = any(p.default is p.empty and p.kind != p.VAR_KEYWORD for p in others)
    steps = pairwise(dis.get_instructions(function))
    returns = any(a.opname != "LOAD_CONST" and b.opname == "RETURN_VALUE" for a, b in steps)
    return returns and not needs_more and function.__name__ != "main"


def _makes_a_model(function: Any, seen: set[Any]) -> bool:
    seen.add(function)
    names = names_in(function.__code__)
    called = (function.__globals__.get(name) for name in names)
    return "Model" in names or any(
        inspect.isfunction(each)
        and each not in seen
        and not each.__module__.startswith("cpmpy")
        and _makes_a_model(each, seen)
        for each in called
    )


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that it, or any function inside it, mentions."""
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
