"""The kinds of spec: what each names, how it is loaded, and which files it is made of."""

import os
import pickle
import re
import shlex
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Self

from solvers.errors import InputError, Unavailable
from solvers.loading.driver import Driver, ProtocolDriver
from solvers.loading.sources import (
    files_among,
    files_mentioned,
    imported_from,
    package_files,
    with_imports,
)
from solvers.loading.spec import Spec, check_options, parameters
from solvers.registry import BUILTINS, Entry, lookup, plugins

_NOT_SOLVERS = re.compile(r"[._].*|conftest\.py")


class Builtin(Spec):
    @property
    def entry(self) -> Entry:
        return BUILTINS[self.target]

    def load(self) -> Driver:
        solver_class = self._import()
        check_options(self, parameters(solver_class) or ())
        try:
            return ProtocolDriver(partial(solver_class, **self.options))
        except (TypeError, ValueError) as error:
            if not self.options:
                raise
            raise InputError(f"bad option in {self.text}: {error}") from error

    def loaded_files(self) -> list[Path]:
        module = self.entry.target.partition(":")[0]
        return sorted(imported_from(module) | package_files(module))

    def _import(self) -> Any:
        module, _, name = self.entry.target.partition(":")
        if (library := self.entry.library) is None:
            return getattr(import_module(module), name)
        needed = library.distributions[0]
        if not library.found:
            raise Unavailable(f"{self.target} needs {needed}: {library.install}")
        try:
            if not library.as_installed:  # some solvers would import it only when called
                import_module(library.module)
            return getattr(import_module(module), name)
        except (ImportError, OSError) as error:
            cause = " ".join(str(error).split())
            message = f"{self.target} cannot import {needed} ({cause}): {library.install}"
            raise Unavailable(message) from error


class Plugin(Spec):
    @property
    def entry(self) -> Entry:
        return lookup(self.target)

    def expand(self) -> list[Spec]:
        if self.target not in plugins() and os.path.isfile(self.target):  # noqa: PTH113
            remedy = "run a program as 'cmd:./a.out {n}'"
            raise InputError(f"{self.target} is not a Python file: {remedy}")
        lookup(self.target)
        return [self]

    def load(self) -> Driver:
        from solvers.loading.python import load_plugin

        return load_plugin(self, self.entry.target)

    def loaded_files(self) -> list[Path]:
        package = re.split("[.:]", self.entry.target)[0]
        return sorted(imported_from(package) | package_files(package))


class PythonFile(Spec):
    takes_member = True

    def expand(self) -> list[Spec]:
        if not os.path.isfile(self.target):  # noqa: PTH113 - never raises, unlike Path.is_file
            raise InputError(f"there is no file {self.target}: check the path")
        return [self]

    def load(self) -> Driver:
        from solvers.loading.python import load_file

        return load_file(self)

    def files(self) -> set[Path]:
        return with_imports((file, file.parent) for file in self.paths().values())

    def loaded_files(self) -> list[Path]:
        from solvers.loading.importing import own_files

        return sorted(own_files())

    def paths(self) -> dict[str, Path]:
        return files_among([self.target])

    def with_paths(self, places: Mapping[str, str]) -> Self:
        return replace(self, target=places.get(self.target, self.target))


@dataclass(frozen=True)
class PythonModule(Spec):
    folder: str = "."
    """Where to look if it is not installed."""

    takes_member = True

    def load(self) -> Driver:
        from solvers.loading.python import load_module

        return load_module(self, self.folder)

    def files(self) -> set[Path]:
        return files_mentioned(self.target, Path(self.folder))

    def loaded_files(self) -> list[Path]:
        from solvers.loading.importing import own_files

        return sorted(imported_from(self.target).union(own_files()))

    def paths(self) -> dict[str, Path]:
        return {self.folder: Path(self.folder).resolve()}

    def with_paths(self, places: Mapping[str, str]) -> Self:
        return replace(self, folder=places[self.folder])


@dataclass(frozen=True)
class PythonObject(Spec):
    """A function, class or instance from the caller's own process."""

    pickled: bytes = b""

    can_be_typed = False

    @classmethod
    def of(cls, solver: object) -> Self:
        import cloudpickle

        name = getattr(solver, "__name__", type(solver).__name__)
        module = sys.modules.get(getattr(solver, "__module__", None) or "")
        # A test module, say, may have been imported from a place where a worker would not look.
        stranded = module and not PathFinder.find_spec(module.__name__.partition(".")[0])
        try:
            if stranded:
                cloudpickle.register_pickle_by_value(module)
            return cls(name, name, text=name, pickled=cloudpickle.dumps(solver))
        except Exception as error:
            message = f"{name} cannot be sent to a worker ({error}): put it in a file"
            raise InputError(message) from error
        finally:
            if stranded:
                cloudpickle.unregister_pickle_by_value(module)

    def load(self) -> Driver:
        from solvers.loading.python import load_object

        return load_object(self, self.name, pickle.loads(self.pickled))


class Command(Spec):
    def load(self) -> Driver:
        from solvers.loading.program import ProgramDriver

        return ProgramDriver(self)

    def files(self) -> set[Path]:
        named = with_imports((file, file.parent) for file in self.paths().values())
        return named | files_mentioned(self.target, Path())

    def loaded_files(self) -> list[Path]:
        program, *arguments = shlex.split(self.target)
        words = [shutil.which(program) or program, *arguments]
        return [Path(word).resolve() for word in words if os.path.isfile(word)]  # noqa: PTH113

    def paths(self) -> dict[str, Path]:
        with suppress(ValueError):  # loading it will say what is wrong
            return files_among(shlex.split(self.target))
        return {}

    def with_paths(self, places: Mapping[str, str]) -> Self:
        if not places:
            return self
        return replace(self, target=shlex.join(places.get(w, w) for w in shlex.split(self.target)))


class Folder(Spec):
    def expand(self) -> list[Spec]:
        try:
            files = sorted(Path(self.target).iterdir())
        except OSError as error:
            raise InputError(f"cannot read the folder {self.target}: {error.strerror}") from None
        files = [f for f in files if f.suffix == ".py" and not _NOT_SOLVERS.fullmatch(f.name)]
        if not files:
            raise InputError(f"there is no .py file in {self.target}: name a folder of solvers")
        return [self._member(file) for file in files]

    def load(self) -> Driver:
        raise InputError(f"{self.target} is a folder: name one file in it")

    def _member(self, file: Path) -> Spec:
        name = str(file) if self.name == self.text else f"{self.name}/{file.name}"
        text = f"{file}{self.text.removeprefix(self.target)}"
        return PythonFile(name, str(file), options=self.options, text=text)
