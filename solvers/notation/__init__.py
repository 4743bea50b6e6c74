"""Boards and puzzles, to and from text."""
