"""What identifies a solver, so that a saved verdict is never shown for code that has changed."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

from harness.execute.failures import is_users
from harness.execute.sources import user_files
from solvers.driver import Driver
from solvers.loading import sources
from solvers.registry import lookup
from solvers.spec import Spec


def identify(spec: Spec, driver: Driver) -> tuple[str | None, str]:
    """The version of its library, and a hash of its spec, files and libraries' versions.

    Call it in the worker that has just loaded the solver, whose imports show what it uses.
    """
    library = lookup(spec.target).library if spec.kind == "name" else None
    version = library.version if library else None
    files, parts = {*sources(spec, driver), *user_files(spec)}, [spec.text, version or ""]
    for name, module in list(sys.modules.items()):
        attributes = getattr(module, "__dict__", {})
        if isinstance(file := attributes.get("__file__"), str) and is_users(file):
            files.add(Path(file).resolve())
        elif "." not in name and isinstance(release := attributes.get("__version__"), str):
            parts += [] if name in sys.stdlib_module_names else [f"{name} {release}"]
    for path in files:
        with suppress(OSError), path.open("rb") as stream:
            parts.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return version, hashlib.sha256(repr((sorted(parts), spec.pickled)).encode()).hexdigest()
