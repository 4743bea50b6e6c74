"""The compiler: `python -m … TASK LANE_BITS VECTOR_BITS` writes one kernel to standard output.

Numba translates the kernel to LLVM IR. That is optimised whole and emitted as an object file that
calls nothing of Numba's or Python's, so loading it needs neither Numba nor NumPy.
"""

import gc
import sys
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np

from solvers.simd.kernel import probe, search
from solvers.simd.kernel.join import jobs as join
from solvers.simd.kernel.scalar import INT, OPTIONS, promise_no_aliases
from solvers.simd.kernel.vector import LanesType, VectorType
from solvers.simd.layout import ENTRY, Join, Probe, Search, Variant
from solvers.simd.processor import Processor

cfunc: Any = numba.cfunc
from_dtype: Any = numba.from_dtype


def translate(variant: Variant) -> Any:
    """The kernel as a C function that returns whether there is more to do."""
    if variant.task == "first":
        signature = INT(from_dtype(np.dtype(Probe)), INT)
        return cfunc(signature, **OPTIONS)(lambda state, budget: probe.advance(state, budget))

    lanes = LanesType(VectorType(variant.lane_bits, variant.vector_bits // variant.lane_bits))
    return _join(lanes) if variant.task == "join" else _search(lanes, variant)


def _join(words: LanesType) -> Any:
    def entry(state: Join, words: Any, scratch: Any, budget: int) -> bool:
        promise_no_aliases()
        return join.advance(state, words, scratch, budget)

    return cfunc(INT(from_dtype(np.dtype(Join)), words, words, INT), **OPTIONS)(entry)


def _search(stack: LanesType, variant: Variant) -> Any:
    planes = variant.planes
    boards = LanesType(VectorType(8, variant.lane_bits))

    def entry(state: Search, stack: Any, out: Any, room: int, budget: int) -> bool:
        promise_no_aliases()
        return search.advance(state, stack, out, room, budget, planes)

    return cfunc(INT(from_dtype(np.dtype(Search)), stack, boards, INT, INT), **OPTIONS)(entry)


def emit(function: Any) -> bytes:
    module = llvm.parse_assembly(function.inspect_llvm())
    module.get_function(function.native_name).name = ENTRY
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = "internal"

    # A portable shuffle looks long, and LLVM recognises it only once the loop round it is unrolled.
    llvm.set_option("simd", "-unroll-threshold=1000")
    machine = Processor.detect().machine()
    # The first round shows that nothing raises, so the second can drop Numba's exception handling.
    for level in 1, 3:
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(level))
        passes.getModulePassManager().run(module, passes)

    # LLVM aborts the process that loads an object with a symbol that it cannot find.
    for symbol in (*module.functions, *module.global_variables):
        if symbol.is_declaration and not symbol.name.startswith("llvm."):
            raise RuntimeError(f"the kernel must stand alone, but it needs {symbol.name}")
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    gc.disable()  # a fifth of the time, in a process that is about to end
    task: Any = sys.argv[1]
    sys.stdout.buffer.write(emit(translate(Variant(task, *map(int, sys.argv[2:])))))
