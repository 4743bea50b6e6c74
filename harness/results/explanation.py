"""A failure put into words and drawn, for the terminal, the page and `raise_for_status` alike."""

import textwrap
from dataclasses import dataclass

from harness.results.run import Evidence, PuzzleRecord
from solvers.notation.arrays import describe_pairs, draw_arrays
from solvers.notation.diagram import draw
from solvers.notation.svg import draw_svg
from solvers.notation.terminal import Look, printable, wrap
from solvers.puzzle import Square

_CAPTIONS = {
    "invalid": "The invalid {}",
    "repeated": "The {} that it gave more than once",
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
        if self.evidence and self.evidence.whole_class:
            return "A class that it lost, as it gave no turn or mirror image of this board"
        noun = "solution" if self.puzzle and self.puzzle.model else "board"
        return _CAPTIONS[self.evidence.kind].format(noun) if self.evidence else "The puzzle"

    def drawing(self, look: Look | None = None) -> list[str]:
        """The puzzle, the solution on it and the place of its fault, if that would help."""
        if not (puzzle := self.puzzle):
            return []
        if not puzzle.model:
            return draw(puzzle.to_puzzle(), *self._proof, look).split("\n")
        arrays = puzzle.model.arrays
        return [
            *(draw_arrays(arrays, *self._proof, look) if self.evidence else ()),
            *describe_pairs(arrays, "blocked", puzzle.blocked),
            *describe_pairs(arrays, "placed", puzzle.placed),
        ]

    def picture(self) -> str | None:
        """The same as SVG, if it is a board that is small enough."""
        is_a_board = self.puzzle and not self.puzzle.model
        return (
            draw_svg(self.puzzle.to_puzzle(), *self._proof) if self.puzzle and is_a_board else None
        )

    @property
    def _proof(self) -> tuple[tuple[int, ...], tuple[Square, ...]]:
        return (self.evidence.board, self.evidence.marked) if self.evidence else ((), ())

    def __str__(self) -> str:
        return "\n".join([printable(self.title), *self.body()])

    def body(self, look: Look | None = None, width: int = 100) -> list[str]:
        """The lines under the title. Only prose is wrapped: never code, boards or commands."""
        lines = wrap(self.summary, width - 2) + [f"  {line}" for line in self.quotation]
        if self.diagnosis:
            lines += wrap(f"Likely cause: {self.diagnosis}", width - 2)
        if drawing := self.drawing(look):
            lines += ["", f"{self.caption}:", *drawing, ""]
        for footnote in self.footnotes:
            lines += wrap(footnote, width - 2)
        if self.reproduce:
            lines += ["To see it again:", f"  {printable(self.reproduce)}"]
        return textwrap.indent("\n".join(lines).rstrip(), "  ").splitlines()
