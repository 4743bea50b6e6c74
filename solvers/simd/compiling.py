"""From a variant to a function that Python can call: compiled once, then kept on disk.

Numba's own cache will not do: reading it means importing Numba, which takes longer than most
searches, and it does not notice an edit to a function in another file.
"""

import ctypes
import fcntl
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from solvers.errors import Unavailable, install_line
from solvers.simd.layout import ENTRY, MAX_N, Join, Probe, Search, Variant
from solvers.simd.processor import Processor
from solvers.symmetry import centre_lines, halves

_INT, _POINTER = ctypes.c_int64, ctypes.c_void_p
_PROBE = ctypes.CFUNCTYPE(_INT, ctypes.POINTER(Probe), _INT)
_SEARCH = ctypes.CFUNCTYPE(_INT, ctypes.POINTER(Search), _POINTER, _POINTER, _INT, _INT)
_JOIN = ctypes.CFUNCTYPE(_INT, ctypes.POINTER(Join), _POINTER, _POINTER, _INT)
_PROTOTYPES = {"all": _SEARCH, "count": _SEARCH, "first": _PROBE, "join": _JOIN}
_CHECKSUM_BYTES = sha256().digest_size


@cache
def kernel(variant: Variant) -> Callable[..., int]:
    """The `advance` function of the probe, the search or the join. It releases the GIL."""
    name = "simd-{}-{}-{}-{}.bin".format(*variant, _FINGERPRINT)
    code = cached(name, lambda: _compile(variant))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), Processor.detect().machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    function: Any = _PROTOTYPES[variant.task](engine.get_function_address(ENTRY))
    function.engine = engine  # it owns the machine code
    return function  # type: ignore[no-any-return]


def _compile(variant: Variant) -> bytes:
    """Runs Numba in a process of its own, which keeps its memory and settings apart from ours."""
    print("simd: compiling for this CPU (a few seconds, once)", file=sys.stderr, flush=True)
    processor = Processor.detect().limited_to(variant.vector_bits)
    project = str(Path(__file__).parents[2])
    environment = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    environment |= {
        "PYTHONPATH": os.pathsep.join(filter(None, [project, os.environ.get("PYTHONPATH")])),
        "NUMBA_CPU_NAME": processor.name,
        "NUMBA_CPU_FEATURES": processor.features,
        "NUMBA_OPT": "0",  # the whole kernel is optimised at the end, not each function in turn
    }
    command = [sys.executable, "-P", "-m", f"{__package__}.kernel", *map(str, variant)]
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()
        cause = complaint.rpartition("\n")[2] or f"exit status {done.returncode}"
        error = Unavailable(f"simd needs a working Numba ({cause}): {install_line()}")
        error.add_note(complaint)
        raise error
    if _fingerprint() != _FINGERPRINT:
        raise RuntimeError("the source of simd changed while it was in use: run this again")
    return done.stdout


def _fingerprint() -> str:
    """Covers all that the machine code depends on."""
    digest = sha256(repr((Processor.detect(), llvmlite.__version__, MAX_N)).encode())
    here = Path(__file__).parent
    sources = [Path(name) for name in (centre_lines.__file__, halves.__file__, __file__)]
    sources += [here / "layout.py", here / "processor.py", *sorted(here.glob("kernel/**/*.py"))]
    for source in sources:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


def cached(name: str, build: Callable[[], bytes]) -> bytes:
    """What is stored under `name`, built first if need be. Works even if nothing is writable."""
    paths = [folder / name for folder in _folders()]
    for path in paths:
        with suppress(OSError):
            if content := _intact(path.read_bytes()):
                return content
    for path in paths:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("a+b", buffering=0)
        except OSError:
            continue
        with file:
            # Of processes that start together, one builds and the others wait here.
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            if not (content := _intact(file.read())):
                content = build()
                with suppress(OSError):
                    file.truncate(0)
                    file.write(sha256(content).digest() + content)
            return content
    return build()


def _intact(stored: bytes) -> bytes | None:
    """The content of a file, unless it is half written or damaged."""
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if sha256(content).digest() == checksum else None


def _folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "queens-harness")]
    folders = [Path(__file__).with_name("__pycache__")]
    with suppress(RuntimeError):  # a user may have no home
        personal = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folders.append(Path(personal, "queens-harness"))
    return folders


# Taken at import, so that it describes the layout that this process has loaded.
_FINGERPRINT = _fingerprint()
