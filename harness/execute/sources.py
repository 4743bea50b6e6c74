"""The user's own files that make up a solver, found without running it."""

import ast
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from solvers.spec import Spec


def user_files(spec: Spec) -> set[Path]:
    """The files that a spec names, and every sibling that they could import, however late."""
    starts = [(file, file.parent) for file in named_files(spec).values()]
    if spec.kind in ("module", "program"):
        # In a command, any word may be a script inside quotes, or a module after -m.
        here, words = Path(spec.folder).resolve(), re.findall(r"[\w./-]+", spec.target)
        starts += [(file, here) for word in words for file in _module_files(here, word)]
        quoted = [Path(word) for word in words if not Path(word).is_absolute()]
        starts += [(file.resolve(), file.resolve().parent) for file in filter(_is_file, quoted)]
    found: set[Path] = set()
    while starts:
        file, root = starts.pop()
        if file not in found:
            found.add(file)
            starts += [(imported, root) for imported in _imported_files(file, root)]
    return found


def named_files(spec: Spec) -> dict[str, Path]:
    """The words of a spec that are the user's files, with their absolute paths."""
    words = [spec.target] if spec.kind == "file" else []
    with suppress(ValueError):
        words += shlex.split(spec.target) if spec.kind == "program" else []
    return {word: Path(word).resolve() for word in words if _is_file(Path(word))}


def _imported_files(file: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes() if file.suffix == ".py" else "")
    except (SyntaxError, ValueError, OSError, RecursionError):
        return  # loading it will say what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(root, alias.name)
        elif isinstance(node, ast.ImportFrom):
            folder = file.joinpath(*[".."] * node.level).resolve() if node.level else root
            for alias in node.names:
                yield from _module_files(folder, f"{node.module or ''}.{alias.name}")


def _module_files(folder: Path, dotted: str) -> Iterator[Path]:
    for part in takewhile(str.isidentifier, filter(None, dotted.split("."))):
        yield from filter(_is_file, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part


def _is_file(path: Path) -> bool:
    """Whether it is a file, other than an interpreter or other program installed in a `bin`."""
    try:
        installed = path.parent.name in ("bin", "sbin") and (
            path.is_absolute() or path.is_symlink()
        )
        return path.is_file() and (path.suffix == ".py" or not installed)
    except OSError:  # too long to be a path
        return False
