"""Telling a puzzle's format from its text. The name of its file plays no part."""

import re

from solvers.notation.puzzle_data import Contents, read_assignments, read_json
from solvers.notation.puzzle_facts import read_facts
from solvers.notation.puzzle_picture import drawn_rows, read_picture, without_comments
from solvers.notation.puzzle_syntax import Misread, Scanner

_SURELY_DATA = re.compile(r'\[\s*\[|\{\s*"|\b(?:num|board|block)\([0-9]', re.IGNORECASE)


def parse_puzzle(text: str) -> Contents:
    """A drawing's title may look like data, and a comment like a row, so both are tried."""
    if not (rows := drawn_rows(text)):
        return _parse_data(text)
    try:
        data = _parse_data(text)
    except Misread:
        if _SURELY_DATA.search(without_comments(text)):
            raise
        return read_picture(text)
    try:
        read_picture(text)
    except Misread:
        return data
    raise Misread(rows[0], "this reads both as a drawn row and as a comment: remove it or the data")


def _parse_data(text: str) -> Contents:
    ahead = Scanner(text)
    if ahead.finished:
        raise Misread(ahead.line, "there is no puzzle in this file")
    first = ahead.take()
    if first == "{":
        return read_json(Scanner(text))
    if ahead.token == "(":
        return read_facts(Scanner(text))
    if first in ("letting", "n") or ahead.token in ("=", "be"):
        return read_assignments(Scanner(text))
    formats = "JSON, Essence', MiniZinc data, ASP facts, or rows of . # x and Q"
    raise Misread(Scanner(text).line, f"{first[:30]!r} starts no known format: use {formats}")
