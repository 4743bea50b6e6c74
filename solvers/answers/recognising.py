"""What one line of a printout holds, judged by itself."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from solvers.answers import labels, literals
from solvers.answers.cells import MARKS, QUEENS, is_ruling, split_cells
from solvers.answers.labels import LONGEST_LABEL, OPENS, PROMPT
from solvers.answers.lines import longest_line
from solvers.answers.prose import HEADING, WHOLE_NUMBER, looks_like_a_board, parse_total
from solvers.answers.reading import TELLING_SIZE, Reading
from solvers.answers.values import numbers_in, squares_in

Kind = Literal["rule", "ruling", "row", "columns", "pairs", "literal", "number", "heading", "prose"]

_RULE = re.compile(r"[\s=+|*#~_.\-─-╿]*")
_NUMBER = re.compile(rf"-?(?:{WHOLE_NUMBER})")
_DIMENSIONS = re.compile(r"([1-9]\d?) ?[xX] ?\1")
_NO_BOARD = re.compile(r"(?i)\W*(?:solution|board)[\s#]*\d+\s*[:=]\s*(?:none|null|nil|false|-1)\s*")
_ONE_SOLUTION = re.compile(
    r"(?i)\W*(?:solution|board|case)?[\s#]*(?:\d+|(?<=[nde]))\s*[:.)]\s+([01])\s*"
)
_LIST_OF_CELLS = re.compile(r"\[(?:(?:[01]|'[Q._]'),? ?)+\]")
_POINT_ZERO = re.compile(r"(?<=\d)\.0+(?:e\+00)?(?![\w.])")


@dataclass(frozen=True)
class Content:
    """A `rule` only separates; a `ruling` is a rule that could also be a row without a queen."""

    kind: Kind
    value: Any = None
    label: str = ""


def recognise(line: str, n: int, reading: Reading) -> Content:
    if len(line) > longest_line(n):  # only a list of boards may be so long
        found = (
            literals.tokens(line[opening.start() :], n) if (opening := OPENS.search(line)) else None
        )
        return Content("literal", found) if found else Content("prose", line)
    if prompt := _prompt(line, reading):
        line = line[len(prompt) :]
        if n >= TELLING_SIZE and line.strip() == str(n):  # an echo of what was typed
            return Content("heading")
    trimmed, floats = _POINT_ZERO.subn("", line)
    line = trimmed if floats >= max(n, 3) else line
    if content := _whole(line, n, reading):
        return content
    if n == 1 and reading.gives != "count" and (only := _ONE_SOLUTION.fullmatch(line)):
        return _digits(only[1], reading)
    if _NO_BOARD.fullmatch(line):
        return Content("literal", literals.tokens("[]", n))
    for label, rest, exact in labels.splits(line):
        content = _whole(rest, n, reading)
        if not content or not _convinces(content, n, exact) or looks_like_a_board(label, n):
            continue
        if _announces(label, rest.strip(" ;\t\r"), content, reading):
            return replace(content, label=prompt + label)
    return Content("heading") if HEADING.fullmatch(line) else Content("prose", line)


def _prompt(line: str, reading: Reading) -> str:
    if reading.prompt and line.startswith(reading.prompt):
        return reading.prompt
    return found[0] if (found := PROMPT.match(line)) else ""


def _whole(line: str, n: int, reading: Reading) -> Content | None:
    text = line.strip()
    if _DIMENSIONS.fullmatch(text):
        return None
    if _NUMBER.fullmatch(text) and not re.fullmatch(rf"{n} \d+", text):
        is_board = text.isdecimal() and n > 1 and _is_compact_board(text, n, reading)
        return _digits(text, reading) if is_board else Content("number", parse_total(text))
    if OPENS.match(text) and (found := literals.tokens(text, n)):
        is_labelled = (
            found[0].lastgroup == "flat" and found[-1].lastgroup == "number"
        )  # [1] 2 4 1 3
        if not is_labelled:
            return _bracketed_row(text, n, reading) or Content("literal", found)
    numbers = numbers_in(text)
    if numbers and len(numbers) == 2 and numbers[0] == n and (n != 2 or numbers[1] == 0):
        return Content("number", numbers[1])
    if numbers and reading.shape == "columns":
        return Content("columns", numbers)
    if (cells := split_cells(line, n)) and (content := _row(cells, n, reading)):
        return content
    if numbers:
        return Content("columns", numbers)
    if (squares := squares_in(text)) and len(squares) >= min(n, 3):
        return Content("pairs", squares)
    return Content("rule") if _RULE.fullmatch(text) else None


def _bracketed_row(text: str, n: int, reading: Reading) -> Content | None:
    """A row printed as a list, told early so that it can be remembered like any other row."""
    if n == 1 or reading.shape != "grid" or not _LIST_OF_CELLS.fullmatch(text):
        return None
    cells = split_cells(text.replace("'", ""), n)
    return Content("row", cells) if cells else None


def _row(cells: str, n: int, reading: Reading) -> Content | None:
    if is_ruling(cells) and not (cells in MARKS and n == 1 and reading.shape == "grid"):
        return Content("ruling", cells)
    if len(cells) == n or cells.isdecimal():
        return Content("row", cells)
    if len(set(cells)) == 1 or cells == "1.":
        return None
    has_queen = not QUEENS.isdisjoint(cells) or len(cells) >= TELLING_SIZE
    return Content("row", cells) if has_queen else None


def _is_compact_board(digits: str, n: int, reading: Reading) -> bool:
    """Whether digits with nothing between them are a row or a board: no true count is as long."""
    if reading.gives == "count" or len(digits) == 1:
        return False
    if digits.startswith("0") or (len(digits) == n and reading.shape == "columns"):
        return True
    return len(digits) >= max(n, 3) and (set(digits) <= {"0", "1"} or len(set(digits)) >= n - 1)


def _digits(digits: str, reading: Reading) -> Content:
    if set(digits) <= {"0", "1"} and (len(digits) > 1 or reading.shape == "grid"):
        return Content("row", digits)
    return Content("columns", list(map(int, digits)))


def _announces(label: str, value: str, content: Content, reading: Reading) -> bool:
    """A lone number or an empty list could be anything, so its label must name a board."""
    subject = labels.subject(label)
    if value.isdecimal():
        shape = "grid" if content.kind == "row" else "columns"
        is_numbered = any(map(str.isdecimal, label))
        return subject == "board" and (is_numbered or reading.shape in (None, shape))
    return subject in ("board", "boards") if value == "[]" else subject != "figure"


def _convinces(content: Content, n: int, exact: bool) -> bool:
    """Whether what follows a label is a board, rather than a figure or two."""
    if content.kind == "literal":
        text = content.value[0].string.strip(" ;")
        size = len(re.findall(r"\d+|[Qq.]", text[:LONGEST_LABEL]))
        is_square = text.startswith("[") or (not exact and size >= n)
        return size >= 3 or (is_square and (size in (0, n, 2 * n) or text.endswith("[")))
    if content.kind not in ("row", "columns", "pairs"):
        return False
    if content.kind == "row" and (QUEENS | MARKS).isdisjoint(content.value):
        return "0" in content.value and len(content.value) >= max(n, 2)
    return len(content.value) == n or (not exact and len(content.value) >= 3)
