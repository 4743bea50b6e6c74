"""From a variant to a function that Python can call: compiled once, then loaded from the cache."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from solvers import centre_lines
from solvers.errors import Unavailable, install_line
from solvers.handwritten.simd.cache import cached
from solvers.handwritten.simd.layout import ENTRY, Probe, Search, Variant
from solvers.handwritten.simd.processor import Processor

_INT, _POINTER = ctypes.c_int64, ctypes.c_void_p
_PROBE = ctypes.CFUNCTYPE(_INT, ctypes.POINTER(Probe), _INT)
_SEARCH = ctypes.CFUNCTYPE(_INT, ctypes.POINTER(Search), _POINTER, _POINTER, _INT, _INT)


@cache
def kernel(variant: Variant) -> Callable[..., int]:
    """The `advance` function of `kernel.probe` or `kernel.search`. It releases the GIL."""
    name = "simd-{}-{}-{}-{}.bin".format(*variant, _FINGERPRINT)
    code = cached(name, lambda: _compile(variant))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), Processor.detect().machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    prototype = _PROBE if variant.task == "first" else _SEARCH
    function: Any = prototype(engine.get_function_address(ENTRY))
    function.engine = engine  # it owns the machine code
    return function  # type: ignore[no-any-return]


def _compile(variant: Variant) -> bytes:
    """Runs Numba in a process of its own, which keeps its memory and settings apart from ours."""
    print("simd: compiling for this CPU (a few seconds, once)", file=sys.stderr, flush=True)
    processor, project = Processor.detect(), str(Path(centre_lines.__file__).parents[1])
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
    digest = sha256(repr((Processor.detect(), llvmlite.__version__)).encode())
    here = Path(__file__).parent
    sources = [Path(centre_lines.__file__), here / "layout.py", here / "processor.py"]
    for source in [*sources, Path(__file__), *sorted(here.glob("kernel/*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


# Taken at import, so that it describes the layout that this process has loaded.
_FINGERPRINT = _fingerprint()
