"""A failure put into words and drawn, for the terminal, the page and `raise_for_status` alike."""

import textwrap
from dataclasses import dataclass

from harness.results.run import Evidence, PuzzleRecord
from solvers.notation.diagram import draw
from solvers.notation.terminal import Look, printable
from solvers.puzzle import Puzzle, Square

_CAPTIONS = {
    "invalid": "The invalid board",
    "repeated": "The board that it gave more than once",
    "missing": "A solution that it missed",
}


@dataclass(frozen=True, kw_only=True)
class Explanation:
    title: str
    message: str
    diagnosis: str | None = None
    puzzle: PuzzleRecord | None = None
    """The puzzle to draw, if a drawing would help."""
    evidence: Evidence | None = None
    footnotes: tuple[str, ...] = ()
    reproduce: str | None = None

    @property
    def summary(self) -> str:
        return printable(self.message.partition("\n")[0])

    @property
    def quotation(self) -> list[str]:
        """The rest of the message, which quotes the solver's code or output."""
        return [printable(line.expandtabs(4)) for line in self.message.rstrip().split("\n")[1:]]

    @property
    def caption(self) -> str:
        return _CAPTIONS[self.evidence.kind] if self.evidence else "The puzzle"

    @property
    def scene(self) -> tuple[Puzzle, tuple[int, ...], tuple[Square, ...]] | None:
        """What to draw: the puzzle, a board on it, and the squares at fault."""
        if self.puzzle is None:
            return None
        board, marked = (self.evidence.board, self.evidence.marked) if self.evidence else ((), ())
        return self.puzzle.to_puzzle(), board, marked

    def __str__(self) -> str:
        return "\n".join([printable(self.title), *self.body()])

    def body(self, look: Look | None = None, width: int = 100) -> list[str]:
        """The lines under the title. Only prose is wrapped: never code, boards or commands."""
        lines = wrap(self.summary, width - 2) + [f"  {line}" for line in self.quotation]
        if self.diagnosis:
            lines += wrap(f"Likely cause: {self.diagnosis}", width - 2)
        if scene := self.scene:
            lines += ["", f"{self.caption}:", *draw(*scene, look).split("\n"), ""]
        for footnote in self.footnotes:
            lines += wrap(footnote, width - 2)
        if self.reproduce:
            lines += ["To see it again:", f"  {printable(self.reproduce)}"]
        return textwrap.indent("\n".join(lines).rstrip(), "  ").splitlines()


def wrap(prose: str, width: int, hanging: str = "") -> list[str]:
    """Break at spaces only, so that paths and flags can still be copied."""
    return textwrap.wrap(
        printable(prose),
        width,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )
