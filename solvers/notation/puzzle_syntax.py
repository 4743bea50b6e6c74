"""The syntax of Essence', MiniZinc, JSON and ASP data, with a line number on every value.

They share numbers, names and nested lists, so one scanner serves all four, and each gets the same
tolerance of letter case, spacing and comments.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_NESTING = 8

_TOKEN = re.compile(
    r"""
      (?P<skip> \s+ | /\*.*?\*/ | %\*(?!\*).*?\*%
        | (?: \$ | %(?!\*(?!\*)) | // | \#(?!const|include) ) [^\n]*
        | language\b (?: (?!letting\b) [^\n] )* )
    | (?P<number> -?[0-9]{1,18} (?![\w]|\.[0-9]) )
    | (?P<word> "[^"\n]*" | [\w#-]+(?:\.[0-9]+)? | \.\. | . )
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_END = ""


class Misread(Exception):
    """What is wrong with a puzzle file, and on which line."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class Value(NamedTuple):
    line: int
    content: "int | list[Value]"

    def number(self, what: str) -> int:
        if isinstance(self.content, list):
            raise Misread(self.line, f"{what} must be a whole number, not a list")
        return self.content

    def items(self, what: str) -> "list[Value]":
        if isinstance(self.content, int):
            raise Misread(self.line, f"{what} must be a list, not {self.content}")
        return self.content

    def pair(self, what: str) -> tuple[int, int]:
        if isinstance(self.content, int) or len(self.content) != 2:
            raise Misread(self.line, f"each entry of {what} must be a pair, such as [1, 2]")
        first, second = (half.number("each half of a pair") for half in self.content)
        return first, second


class Tokens:
    """Reads tokens from left to right. `token` is the next one, in lower case."""

    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self.line, self.token, self._is_number = next(self._tokens)

    @property
    def finished(self) -> bool:
        return self.token == _END

    def take(self) -> str:
        token = self.token
        self.line, self.token, self._is_number = next(self._tokens, (self.line, _END, False))
        return token

    def accept(self, *tokens: str) -> bool:
        """Move past the next token if it is one of these."""
        return self.token in tokens and bool(self.take())

    def expect(self, *tokens: str) -> None:
        if not self.accept(*tokens):
            raise self.unexpected(" or ".join(map(repr, tokens)))

    def unexpected(self, wanted: str) -> Misread:
        if self.finished:
            return Misread(self.line, f"the file ends where {wanted} should be: is it cut short?")
        return Misread(self.line, f"expected {wanted}, found {self.token[:30]!r}")

    def name(self) -> str:
        if not self.token.strip('"').isidentifier():
            raise self.unexpected("a name such as n")
        return self.take().strip('"')

    def number(self) -> int:
        if not self._is_number:
            raise self.unexpected("a whole number")
        return int(self.take())

    def value(self, depth: int = 0) -> Value:
        line = self.line
        if not self.accept("["):
            return Value(line, self.number())
        if depth == MAX_NESTING:
            raise Misread(line, f"lists are nested more than {MAX_NESTING} deep")
        items = []
        while self.token not in ("]", ";"):
            items.append(self.value(depth + 1))
            if self.token not in ("]", ";"):
                self.expect(",", "]")
        if self.accept(";"):  # Essence' may close a list with its index range
            self.expect("int")
            self.expect("(")
            self.span()
            self.expect(")")
        self.expect("]")
        return Value(line, items)

    def span(self) -> range:
        """A number, or two with `..` between them."""
        first = self.number()
        return range(first, (self.number() if self.accept("..") else first) + 1)


def _tokens(text: str) -> Iterator[tuple[int, str, bool]]:
    line = last = 1
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "skip":
            line += found[0].count("\n")
        else:
            last = line
            yield line, found[0].lower(), found.lastgroup == "number"
    yield last, _END, False
