"""What identifies a solver, so that a saved verdict is never shown for code that has changed."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from harness.execute.failures import is_users
from solvers.loading.spec import Spec


class Identity:
    """Make it in the worker that has just loaded the solver, whose imports show what it uses."""

    def __init__(self, spec: Spec) -> None:
        library = spec.entry.library if spec.entry else None
        self.version = library.version if library else None
        self._files = {*spec.loaded_files(), *spec.files(), *_imported_user_files()}
        self._modules_seen, self._covered = len(sys.modules), True
        parts = [spec.text, self.version or "", *_imported_versions()]
        for path in self._files:
            with suppress(OSError), path.open("rb") as stream:
                parts.append(hashlib.file_digest(stream, "sha256").hexdigest())
        pickled = getattr(spec, "pickled", None)
        self.fingerprint = hashlib.sha256(repr((sorted(parts), pickled)).encode()).hexdigest()

    @property
    def covers_its_code(self) -> bool:
        """False once the solver has imported a file that could not be foreseen."""
        if self._covered and self._modules_seen != len(sys.modules):
            self._modules_seen = len(sys.modules)
            self._covered = self._files >= set(_imported_user_files())
        return self._covered


def _imported_user_files() -> Iterator[Path]:
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and is_users(file):
            yield Path(file).resolve()


def _imported_versions() -> Iterator[str]:
    for name, module in list(sys.modules.items()):
        version = getattr(module, "__dict__", {}).get("__version__")
        if isinstance(version, str) and "." not in name and name not in sys.stdlib_module_names:
            yield f"{name} {version}"
