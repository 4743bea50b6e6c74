"""Bracketed values as Python, NumPy, JSON and MiniZinc print them, over one line or many."""

import re
from typing import Any

from solvers.answers.reading import Unreadable

LONGEST = 1 << 24
_DEEPEST = 8

_SCALAR_TYPE = re.compile(r"\b(?:np|numpy)\.(?:u?int|float|str_|bool)\d*\(([^()]*)\)")
_TOKEN = re.compile(
    r"""[\s,;]*+(?:
      (?:(\[)|\() (?P<flat>\d{1,18}+(?:(?:,\ ?|\ +)\d{1,18}+)*+) (?(1)\]|\))
    | (?P<ignored>dtype=[\w.'<]+|shape=\([\d, ]*\)|-?\d+\.\.\d+|$)
    | (?P<open>(?:array(?:\dd)?|matrix|frozenset|list|deque)\(|[\[({])
    | (?P<close>[\])}])
    | (?P<number>-?\d{1,18})(?:\.0*)?(?![\w.])
    | (?P<quote>['"])(?P<text>.*?)(?P=quote)
    | (?P<truth>[Tt]rue|[Ff]alse)\b
    | (?P<colon>:)
    )""",
    re.VERBOSE,
)
_KEY = object()


class Group(list[Any]):
    """The contents of a pair of brackets, and the line on which it opens."""

    __slots__ = ("line", "opener")
    line: int
    opener: str


def tokens(text: str, n: int) -> list[re.Match[str]] | None:
    """The tokens of `text`, or `None` if it is no literal or far too long to hold boards."""
    text = _SCALAR_TYPE.sub(r"\1", text)
    found: list[re.Match[str]] = []
    position = unbracketed = 0
    while position < len(text):
        if (token := _TOKEN.match(text, position)) is None or len(found) > LONGEST >> 4:
            return None
        unbracketed = 0 if token.lastgroup in ("open", "close", "flat") else unbracketed + 1
        if unbracketed > 4 * n + 1024:
            return None
        found.append(token)
        position = token.end()
    return found


class Literals:
    """Builds values from tokens, keeping open brackets from one line to the next."""

    def __init__(self, n: int) -> None:
        self._stack: list[Group] = []
        self._limit = LONGEST + 32 * n
        self._length = 0

    @property
    def open(self) -> bool:
        return bool(self._stack)

    def add(self, found: list[re.Match[str]], line: int) -> list[Any]:
        """Take one line's tokens, and give the values that it completes."""
        self._length = (self._length if self.open else 0) + (found[-1].end() if found else 0)
        if self._length > self._limit:
            raise Unreadable("this list is too long to hold: print one board a line")
        values: list[Any] = []
        for token in found:
            if token.lastgroup == "open":
                self._open(token["open"], line)
            elif token.lastgroup != "ignored":
                value = self._value(token, line)
                (self._stack[-1] if self._stack else values).append(value)
        return values

    def end(self) -> None:
        if self._stack:
            raise Unreadable(f"the bracket opened on line {self._stack[0].line} is never closed")

    def _open(self, opener: str, line: int) -> None:
        if len(self._stack) == _DEEPEST:
            raise Unreadable("these brackets nest too deeply to be boards")
        self._stack.append(_group((), opener, line))

    def _value(self, token: re.Match[str], line: int) -> Any:
        match token.lastgroup:
            case "flat":
                return _group(map(int, token["flat"].replace(",", " ").split()), "[", line)
            case "number":
                return int(token["number"])
            case "text":
                return token["text"].replace("\\n", "\n")
            case "truth":
                return token["truth"].lower() == "true"
            case "colon":
                return _KEY
        if not self._stack or self._stack[-1].opener[-1] + token["close"] not in ("[]", "()", "{}"):
            raise Unreadable(f"the bracket {token['close']} closes nothing")
        return _closed(self._stack.pop())


def _closed(group: Group) -> Any:
    if _KEY in group:
        keys, colons, values = group[0::3], group[1::3], group[2::3]
        if len(group) % 3 or any(colon is not _KEY for colon in colons):
            raise Unreadable("these are not key: value pairs")
        if len(values) == 1 and isinstance(values[0], list):  # {"queens": [...]}
            return values[0]
        if len(set(map(repr, keys))) < len(keys):
            raise Unreadable("a key is repeated")
        if not all(isinstance(key, int | str) for key in keys):
            raise Unreadable("a key is neither a number nor a name")
        return dict(zip(keys, values, strict=True))
    is_wrapper = len(group.opener) > 1 and len(group) == 1 and isinstance(group[0], list)
    return group[0] if is_wrapper else group


def _group(items: Any, opener: str, line: int) -> Group:
    group = Group(items)
    group.opener, group.line = opener, line
    return group
