"""Puzzle files, and drawings of boards."""
