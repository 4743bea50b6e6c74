"""The words around printed boards: headings, totals and "there is no solution"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from solvers.answers.cells import EMPTIES, MARKS, QUEENS
from solvers.answers.labels import names_a_figure


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


HEADING = _pattern(
    r"[\s=*#-]*+(?:solution|board|case|i\s*=)?\s*+(?:no\.?|number)?[\s#]*+\d{1,18}"
    r"(?: of \d+)?[\s:.=*#-]*"
)
WHOLE_NUMBER = r"\d{1,3}(?:[,_' \u00a0\u202f]\d{3}){1,12}(?!\d)|\d{1,60}"

_NONE = _pattern(
    r"\bno (?:(?!more|further|other)\w+ )?(?:solution|arrangement|placement)s?\b"
    r"|solutions? (?:\w+ )?(?:not|n't|never) (?:exist|found|possible)|solutions? (?:doesn|don)'?t"
    r"|(?:not|n't) (?:find|have) (?:a|any) solution|not solvable"
    r"|unsatisfiable|infeasible|unsolvable|^\W*unsat\W*$"
)
_REFUSAL = _pattern(
    r"(?:\bno (?:(?!more|further|other)\w+ )?(?:answer|way|result)s?|not possible|impossible)\b"
    r"(?! to (?!place|put|arrange|solve|find))"
)
_TOPIC = _pattern(r"\b(?:queens?|solutions?|solve|place|placement|arrange|arrangement)\b(?!\.\w)")
_SMALL_TALK = _pattern(
    r"\b(?:sorry|it|s|this|that|there|is|are|was|were|found|exists?|for|with|on|when|an?|the|n|x|"
    r"of|size|board|case|answer|result)\b|\dx\d"
)
_NUMBER = rf"(?<![\w.-])(?P<total>-?(?:{WHOLE_NUMBER}))(?!\w|[.,:/]\d|\s*%)"
_BOARDS = r"(?:solution|way|arrangement|placement|configuration|board|answer|result|model)"
_PLURAL = rf"(?:{_BOARDS}(?:s|\(s\))|solution[ _]?count|(?:total|of) solution)(?![a-z])"
_FILLER = r"(?:the|final|total|count|counter|answer|ans|result|number|found|there|is|are|in)"
_TOTALS = [
    _pattern(rf"{_PLURAL}[^\d]*?(?:[:=>]|\b(?:is|are|was|were))\s*{_NUMBER}"),
    _pattern(rf"{_NUMBER}\s+(?:[a-z-]+\s+){{0,3}}?(?:{_PLURAL}|solution\b)"),
    _pattern(rf"{_PLURAL}(?:\s+found)?\s*{_NUMBER}"),
    _pattern(rf"^\W*case[\s#]*1\s*:\s*{_NUMBER}\s*$"),
    _pattern(rf"^\W*(?:(?:{_FILLER}|for|with|§)[\s:=>_-]*)+{_NUMBER}(?:\W|in|total|§)*$"),
]
_ASKED_AND_ANSWERED = _pattern(
    r"(\D*(?:\bn|size|queens|board|value|dimension)(?: ?\([^()]*\))?[\s.:=?>]*)(\d{1,60})\s*"
)
_TIMING = _pattern(
    r"(?<![\w.])(?:[\d.]++(?:e-?\d+)?\s*(?:[mµμun]?s|[a-z]*sec(?:ond)?s?|minutes?)\b|\d+\.\d+)"
)
_SIZE = _pattern(
    r"\b(?:n\s*=|size(?: of)?)\s*(\d{1,9})\b(?:\s*[x×]\s*\d+)?|\b(\d{1,9})\s*(?:[x×*]|by)\s*\d+"
    r"|\b(\d{1,9})[- ]?queens?\b|\b\w+\((\d{1,9})\)"
)
_CLAUSES = re.compile(r"[;|\t](?!\s*\d+\s*$)|[,.] (?=\D)|\((?!s\))|(?<!\(s)\)")
_CELLS = re.escape("".join(QUEENS | MARKS | EMPTIES))
_CELL_RUN = re.compile(rf"(?<!\w)(?:[{_CELLS}?][ \t|,]{{0,3}}){{4,}}(?!\w)")


@dataclass(frozen=True)
class StatedTotal:
    """A number of solutions that a sentence states."""

    value: int
    size: int | None = None
    """The n that the sentence names."""
    unique: bool = False
    """It may count only one of each symmetry class."""


def parse_total(text: str) -> int:
    return int(re.sub(r"[^\d-]", "", text))


def says_none(line: str) -> bool:
    """A word such as "impossible" counts only if the line can be about nothing but the puzzle."""
    rest, refusals = _REFUSAL.subn(" ", line)
    if refusals and (_TOPIC.search(rest) or not re.search(r"[^\W\d]", _SMALL_TALK.sub("", rest))):
        return True
    return bool(_NONE.search(line))


def prompt_and_total(line: str) -> tuple[str, int] | None:
    """`Board size: 92` as a prompt for n, and the number that was printed straight after it."""
    found = _ASKED_AND_ANSWERED.fullmatch(line)
    return (found[1], int(found[2])) if found and not names_a_figure(line) else None


def has_a_number(line: str) -> bool:
    return bool(re.search(r"\d", _TIMING.sub("", line)))


def size_in(line: str) -> int | None:
    named = _SIZE.search(line)
    return int(named[named.lastindex or 0]) if named else None


def totals_in(line: str, n: int) -> Iterator[StatedTotal]:
    """The totals that a line states, leaving out n, timings and other figures."""
    size = size_in(line)
    line = _TIMING.sub(" ", _SIZE.sub(" § ", line))
    if len(re.findall(r"\d+", line)) > 1:
        line = re.sub(
            rf"(?i)(?:\b(?:n|size|for|queens)[\s:=]+{n}\b|^\s*{n}:)", " § ", line, count=1
        )
    line = re.sub(r"\(\s*§\s*\)", " § ", line)
    if bare := re.fullmatch(rf"[\s§:=>|]*(?:{n}[\s|,]+)?({WHOLE_NUMBER})[\s()|,]*", line):
        yield StatedTotal(parse_total(bare[1]), size)
        return
    for clause in _CLAUSES.split(line):
        for pattern in _TOTALS:
            found = pattern.search(clause)
            if found and not names_a_figure(_wording(clause, found)):
                unique = re.search(r"(?i)unique|fundamental|symmetr", clause)
                yield StatedTotal(parse_total(found["total"]), size, bool(unique))
                break


def looks_like_a_board(line: str, n: int) -> bool:
    """Whether a line that could not be read is too much like a board to pass as prose."""
    line = re.sub(r"\bnp\.\w+|(?<=\d)\.0+(?:e\+0\d)?\b", " ", line)
    numbers = re.findall(r"(?<![\w.])(?:0|[1-9]\d{0,8})(?!\w|\.\d)", line)
    small = sum(int(number) <= n for number in numbers)
    small += len(re.findall(r"\b[a-z]\d\d?\b", line))
    words = len(re.findall(r"[^\W\d]{2,}|\b[nN]\b", line))
    if small >= max(3, n // 2) and (small > words + 1 or small >= max(n, 5) or not words):
        return True
    if any(re.search("[Qq♛♕]", run) for run in _CELL_RUN.findall(line)):
        return True
    if not words and re.search(r"(?<![.\d])\d{19}", line):
        return True
    marks = line.replace(" ", "")
    cells = sum(map(marks.count, "._Q♛♕"))
    return not words and not numbers and cells >= max(3, len(marks) - 2) and len(set(marks)) > 1


def _wording(clause: str, found: re.Match[str]) -> str:
    """The words that go with a match: its own, those since the figure before it, and "so far"."""
    unfinished = " so far" if "so far" in clause else ""
    return re.split(r"\d", clause[: found.start()])[-1] + found[0] + unfinished
