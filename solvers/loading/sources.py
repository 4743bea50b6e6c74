"""Finding the files that a solver is made of."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path


def files_among(words: Iterable[str]) -> dict[str, Path]:
    """The words that are the user's files, with their full paths."""
    return {word: Path(word).resolve() for word in words if _is_file(Path(word))}


def files_mentioned(text: str, folder: Path) -> set[Path]:
    """In a command, any word may be a script inside quotes, or a module after -m."""
    here, words = folder.resolve(), re.findall(r"[\w./-]+", text)
    modules = [(file, here) for word in words for file in _module_files(here, word)]
    scripts = files_among(word for word in words if not Path(word).is_absolute()).values()
    return with_imports([*modules, *((file, file.parent) for file in scripts)])


def with_imports(starts: Iterable[tuple[Path, Path]]) -> set[Path]:
    """Some files, each paired with the folder that it imports from, and all they could import."""
    waiting, found = list(starts), set()
    while waiting:
        file, root = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += [(imported, root) for imported in _imported_files(file, root)]
    return found


def imported_from(module: str) -> set[Path]:
    """The files that this process has imported from a module's top-level package."""
    package = module.partition(".")[0]
    return {
        Path(file).resolve()
        for name, loaded in list(sys.modules.items())
        if f"{name}.".startswith(f"{package}.") and (file := getattr(loaded, "__file__", None))
    }


def package_files(package: str) -> set[Path]:
    """All the source of an imported package, which may import its parts on first use."""
    folders = getattr(sys.modules[package], "__path__", ())
    return {file.resolve() for folder in folders for file in Path(folder).rglob("*.py")}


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
