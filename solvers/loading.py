"""From a spec to a solver. What only a user's code needs is imported when it is needed."""

import sys
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import cast

from solvers.driver import Driver
from solvers.errors import InputError, Unavailable
from solvers.native import Native
from solvers.options import check_options, parameters
from solvers.protocol import Solver
from solvers.registry import Entry, lookup
from solvers.spec import Spec, parse_spec


def get(spec: str) -> Solver:
    """The solver that `spec` names, such as `cpsat[model=textbook]`, `mine.py` or `cmd:./a.out`.

    It runs in this process with no limits, and nothing checks its answers.
    """
    driver = load(parse_spec(spec))
    if isinstance(driver, Native):
        return cast(Solver, driver.solver)
    from solvers.foreign.adapter import Adapter

    return Adapter(driver)


def load(spec: Spec) -> Driver:
    """Import what `spec` names, and wrap it in the driver that suits it.

    Raises `InputError` for a mistake in the spec, `Unavailable` for a missing library,
    `Unreadable` for a file without one obvious solver, or whatever the user's code raises.
    """
    if spec.options.get("via") == "solve":
        driver = load(replace(spec, options={k: v for k, v in spec.options.items() if k != "via"}))
        if not isinstance(driver, Native):
            raise InputError(f"bad option in {spec.text}: via=solve is for a solver of puzzles")
        driver.prefers_arrays = False
        return driver
    if spec.kind == "folder":
        raise InputError(f"{spec.target} is a folder: name one file in it")
    if spec.kind == "name" and (entry := lookup(spec.target)).builtin:
        return _load_builtin(entry, spec)
    if spec.kind == "program":
        from solvers.foreign.program import Program

        return Program(spec)
    from solvers.foreign.python import load_python

    return load_python(spec)


def sources(spec: Spec, driver: Driver) -> list[Path]:
    """The files that the solver just loaded from `spec` consists of, without its libraries."""
    if spec.kind == "program":
        from solvers.foreign.program import Program

        return cast(Program, driver).files
    if spec.kind == "object":
        return []
    from solvers.foreign.importing import own_files

    if spec.kind == "file":
        return sorted(own_files())
    entry = lookup(spec.target) if spec.kind == "name" else None
    module = (entry.target if entry else spec.target).partition(":")[0]
    package = module.partition(".")[0]
    files = {
        Path(file).resolve()
        for name, loaded in list(sys.modules.items())
        if f"{name}.".startswith(f"{package}.") and (file := getattr(loaded, "__file__", None))
    }
    if entry:  # a package may import its parts on first use
        folders = getattr(sys.modules[module if entry.builtin else package], "__path__", ())
        files.update(file.resolve() for folder in folders for file in Path(folder).rglob("*.py"))
    return sorted(files if entry else files.union(own_files()))


def _load_builtin(entry: Entry, spec: Spec) -> Driver:
    module, _, name = entry.target.partition(":")
    library = entry.library
    if library and not library.found:
        raise Unavailable(f"{entry.name} needs {library.distributions[0]}: {library.install}")
    try:
        if library and not library.as_installed:  # some solvers would import it only when called
            import_module(library.module)
        solver_class = getattr(import_module(module), name)
    except (ImportError, OSError) as error:
        if library is None:
            raise
        cause = " ".join(str(error).split())
        raise Unavailable(
            f"{entry.name} cannot import {library.distributions[0]} ({cause}): {library.install}"
        ) from error
    check_options(spec, parameters(solver_class) or ())
    try:
        return Native(partial(solver_class, **spec.options))
    except (TypeError, ValueError) as error:
        if not spec.options:
            raise
        raise InputError(f"bad option in {spec.text}: {error}") from error
