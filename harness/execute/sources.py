"""The user's own files that make up a solver, found without running it."""

import ast
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from solvers.spec import Spec


def user_files(spec: Spec) -> set[Path]:
    """The files that a spec names, and every sibling that they could import, however late."""
    found: set[Path] = set()
    for start in named_files(spec).values():
        waiting = [start]
        while waiting:
            if (file := waiting.pop()) not in found:
                found.add(file)
                waiting += _imported_files(file, start.parent)
    return found


def named_files(spec: Spec) -> dict[str, Path]:
    """The words of a spec that are files, with their absolute paths."""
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
    for part in filter(None, dotted.split(".")):
        yield from filter(_is_file, (folder / f"{part}.py", folder / part / "__init__.py"))
        folder /= part


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # too long to be a path
        return False
