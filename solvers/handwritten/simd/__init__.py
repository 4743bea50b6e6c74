"""The bitboard search, compiled, on many boards at once in the lanes of a vector register."""

from solvers.handwritten.simd.solver import Simd

__all__ = ["Simd"]
