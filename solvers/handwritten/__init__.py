"""Solvers written out in full, one algorithm to a file."""
