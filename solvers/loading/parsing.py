"""From text such as `slow=cpsat[model=textbook]` to a spec of the right kind."""

import json
import os
import re
from pathlib import Path

from solvers.errors import InputError
from solvers.loading.folders import PYTHON_SUFFIXES, is_executable
from solvers.loading.kinds import (
    Builtin,
    Command,
    Folder,
    Plugin,
    PythonFile,
    PythonModule,
    SourceFile,
)
from solvers.loading.languages import BY_SUFFIX
from solvers.loading.spec import Option, Spec
from solvers.registry import BUILTINS, plugins

_LABEL = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)
# An option may be a regular expression, with brackets that are quoted, escaped or in pairs.
_PIECE = r"""(?:"(?:\\.|[^"\\])*"|\\.|\[(?:\\.|[^\]\\])*\]|[^\[\]\\])"""
_PROGRAM = re.compile(rf"cmd(?:\[({_PIECE}*+)\])?:(.*)", re.DOTALL)
_OPTIONS = re.compile(rf"(.*?)\[((?:\s*\w+\s*={_PIECE}*+)|[^\[\]]*)\]", re.DOTALL)
_MEMBER = re.compile(r"(.+):([^\W\d][\w.]*)", re.DOTALL)


def parse_spec(typed: str) -> Spec:
    """Parse a spec. Nothing is imported, and a missing file is not noticed yet."""
    labelled = None if _exists(typed) else _LABEL.fullmatch(typed)
    name, text = labelled.groups() if labelled else (typed, typed)
    if program := _PROGRAM.fullmatch(text):
        if not program[2].strip():
            raise InputError(f"{typed} names no program: write, say, 'cmd:./a.out {{n}}'")
        options = _parse_options(program[1] or "", typed)
        return Command(name, program[2], options=options, text=text)

    target, options, member = text, {}, None
    if not _exists(target) and (bracketed := _OPTIONS.fullmatch(target)):
        target, options = bracketed[1], _parse_options(bracketed[2], typed)
    if not _exists(target) and (qualified := _MEMBER.fullmatch(target)):
        target, member = qualified.groups()
    if not target:
        raise InputError(f"{typed!r} names no solver: give a name, a file or cmd:PROGRAM")
    if target.count("[") != target.count("]") and not _exists(target):
        raise InputError(f"unbalanced bracket in {typed}: write name[key=value,key=value]")
    return _kind(target, member)(name, target, member, options, text)


def split_specs(argument: str) -> list[str]:
    """Split one argument at its commas and spaces, but never inside brackets or a `cmd:`."""
    specs: list[str] = []
    rest = argument.strip(", ")
    while rest:
        if re.match(r"([\w.-]+=)?cmd[\[:]", rest) or _names_a_path(rest):
            return [*specs, rest]
        first = re.match(rf"(?:\[{_PIECE}*+\]|[^, ])+", rest)
        assert first is not None
        specs.append(first[0])
        rest = rest[first.end() :].lstrip(", ")
    return specs


def _parse_options(text: str, typed: str) -> dict[str, Option]:
    options: dict[str, Option] = {}
    for pair in re.findall(rf"(?:\([^()]*\)|\{{[^{{}}]*\}}|(?!,){_PIECE})+", text):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or not key.isidentifier():
            raise InputError(f"bad option {pair!r} in {typed}: write key=value")
        if key in options:
            raise InputError(f"option {key} is given twice in {typed}: keep one")
        options[key] = _parse_value(value)
    return options


def _parse_value(text: str) -> Option:
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, Option) else text


def _names_a_path(text: str) -> bool:
    """Whether all of `text` is one file or folder, whatever commas and spaces it holds."""
    bare = re.sub(rf"^[\w.-]+=|(:[\w.]+)?(\[{_PIECE}*+\])?$", "", text)
    return _exists(text) or _exists(bare)


def _exists(text: str) -> bool:
    try:
        return bool(text) and Path(text).exists()
    except OSError:  # too long to be a path
        return False


def _kind(target: str, member: str | None) -> type[Spec]:
    suffix = os.path.splitext(target)[1].lower()  # noqa: PTH122 - a final slash makes a folder
    if target in BUILTINS and not member:
        return Builtin
    if suffix in PYTHON_SUFFIXES:
        return PythonFile
    if suffix in BY_SUFFIX and (not member or _exists(target)) and not os.path.isdir(target):  # noqa: PTH112
        return SourceFile
    if member:
        return PythonModule
    if is_executable(Path(target)) and target not in plugins():
        return SourceFile
    is_folder = target.endswith("/") or (target not in plugins() and os.path.isdir(target))  # noqa: PTH112
    return Folder if is_folder else Plugin
