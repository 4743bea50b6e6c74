"""What the words before a value say about it: a prompt, a board's label or a statistic's name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

Subject = Literal["board", "boards", "figure", "unknown"]

LONGEST_LABEL = 200

_ASKS = re.compile(r"(?i)\s*(?:enter|input|please|type|give|how many|what|which|choose)\b")
PROMPT = re.compile(
    rf"{_ASKS.pattern}(?:\([^()]*\)|[^:?>=(])*+[:?>=]+ ?|\s*[a-z][a-z ]*\? ?",
)
_PROMPT_END = re.compile(r"[^\W\dQqXx]|[)\]]")  # a Q or an X may be the first cell
_LABEL_END = re.compile(r"(?!(?<=\d):\d\d\b)[:=>] ?|^\s*(?:#?\d+[.)]|[\[(]\d+[\])]) ")
_LAST_WORD = re.compile(r".*[^\W\d]{2}\s")
OPENS = re.compile(r"(?:\b(?:array(?:\dd)?|matrix|frozenset)\(|[\[{]|(?<!\w)\()")

_DIGITS = re.compile(r"\d+")
_FIGURE = re.compile(
    r"\b(?:(?:run|cpu|wall)?time|elapsed|took|duration|\w*second|node|step|call|iteration|"
    r"backtrack|fail(?:ed|ure)?|branches|thread|tried|tested|checked|explored|visited|"
    r"attempt(?:ed)?|partial|limit|max(?:imum)?|so far|per)s?\b"
)
_METHOD = re.compile(r"\b(?:using|via)(?: [a-z]+){1,2}")
_BOARD = re.compile(
    r"(?:sol(?:ution)?|board|placement|arrangement|config(?:uration)?|answer|result)(s)?|"
    r"(?:queen|row|col(?:umn)?|position|perm(?:utation)?)s?|q|case|output"
)
_FILLER = re.compile(r"\([^()]*\)|\b(?:no|number|is|are|for|of|n|size|found|after)\b")
_ASKS_FOR_N = re.compile(rf"{_ASKS.pattern}.*\b(?:n|size)\W*")


def names_a_figure(text: str) -> bool:
    """Whether it speaks of a time, a node count or the like, rather than of solutions."""
    return bool(_FIGURE.search(_METHOD.sub(" ", _words(text))))


def subject(label: str) -> Subject:
    """What a label announces, going by its last word. One without words numbers a board."""
    return _subject(_DIGITS.sub("0", label))


@lru_cache(maxsize=64)  # a long printout has one label, with a million different numbers in it
def _subject(label: str) -> Subject:
    label = re.sub(r"\d ?[A-Za-z]+", "0", label)  # "after 15 steps" has its figure already
    if names_a_figure(label):
        is_numbered = re.search(r"(?i)^\W*[a-z]+\W*\d+\W*$|solution\W*\d", label)  # Thread 2:
        return "unknown" if is_numbered else "figure"
    words = re.findall(r"[^\W\d]+", _FILLER.sub(" ", _words(label)))
    if not words or _ASKS_FOR_N.fullmatch(label):
        return "board"
    if named := _BOARD.fullmatch(words[-1]):
        return "boards" if named[1] else "board"
    return "unknown"


def splits(line: str) -> Iterator[tuple[str, str, bool]]:
    """Ways to part a label from a board, and whether the board must then be of size n exactly."""
    start = line[:LONGEST_LABEL]
    for end in _LABEL_END.finditer(start):
        yield line[: end.end()], line[end.end() :], False
    if opening := OPENS.search(start):
        yield line[: opening.start()], line[opening.start() :], True
    if word := _LAST_WORD.match(start):
        yield word[0], line[word.end() :], True
    if _ASKS.match(start):  # nothing need mark the end of a prompt, and a full stop is like a cell
        for end in _PROMPT_END.finditer(start):
            for stop in ("", ".", "... ", "!"):
                if line.startswith(stop, end.end()):
                    cut = end.end() + len(stop)
                    yield line[:cut], line[cut:], True


def _words(text: str) -> str:
    """In lower case, with `solveTime` and `n_nodes` taken apart."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", text).lower()
