"""The record of a long count."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from msgspec import Struct, structs

from harness.results.run import PuzzleRecord
from harness.results.status import Status
from harness.results.storage import load
from solvers.errors import InputError
from solvers.puzzle import Puzzle, Square
from solvers.symmetry import halves
from solvers.symmetry.halves import JobRange

CHECKPOINT_FORMAT = 2
"""Format 1 is the same without ranges of jobs, and is still written when there are none."""


class PartRecord(Struct, frozen=True, array_like=True):
    """The puzzle with some more squares blocked or placed, standing for `weight` like it."""

    weight: int
    blocked: tuple[Square, ...]
    placed: tuple[Square, ...]

    def within(self, whole: Puzzle) -> Puzzle:
        blocked, placed = whole.blocked.union(self.blocked), whole.placed.union(self.placed)
        return dataclasses.replace(whole, blocked=blocked, placed=placed)


Parts = tuple[PartRecord | JobRange, ...]


class Progress(Struct, frozen=True):
    """One puzzle's parts, kept here so that a release that splits differently can still resume."""

    puzzle: PuzzleRecord
    solver: str
    fingerprint: str | None
    """`None` for a built-in solver with default options, since any of those may finish a count."""
    parts: Parts
    counts: dict[int, int]
    """By the index of each finished part, so that none can be counted twice."""

    @property
    def job_ranges(self) -> list[JobRange]:
        """The parts that join half boards, which not every solver can count."""
        return [part for part in self.parts if isinstance(part, JobRange)]


class Checkpoint(Struct, frozen=True, kw_only=True):
    format: int = CHECKPOINT_FORMAT
    kind: Literal["checkpoint"]
    puzzles: tuple[PuzzleRecord, ...]
    progress: list[Progress]

    def with_progress(self, progress: list[Progress]) -> Self:
        version = CHECKPOINT_FORMAT if any(each.job_ranges for each in progress) else 1
        return structs.replace(self, format=version, progress=progress)


def open_checkpoint(path: Path | None, puzzles: tuple[PuzzleRecord, ...]) -> Checkpoint:
    """What the file holds, or an empty checkpoint if there is no file yet."""
    if not path or not path.exists():
        return Checkpoint(kind="checkpoint", puzzles=puzzles, progress=[])
    checkpoint = load(path, Checkpoint, "a checkpoint", CHECKPOINT_FORMAT)
    if checkpoint.puzzles != puzzles:
        sizes = ",".join(str(puzzle.n) for puzzle in checkpoint.puzzles[:10])
        raise InputError(f"{path} is the checkpoint of another puzzle (n={sizes}): use a new file")
    for progress in checkpoint.progress:
        if not progress.counts.keys() <= set(range(len(progress.parts))):
            raise InputError(f"{path} is damaged: it counts a part that it does not have")
        if progress.job_ranges and not _has_its_jobs(progress):
            raise InputError(f"{path} is damaged: it has jobs that its puzzle does not")
    return checkpoint


def _has_its_jobs(progress: Progress) -> bool:
    if progress.puzzle.model:
        return False
    puzzle = progress.puzzle.to_puzzle()
    ranges = progress.job_ranges
    return halves.suits(puzzle) and all(map(halves.all_jobs(puzzle.n).includes, ranges))


@dataclass(frozen=True)
class Count:
    """What `count` found for one puzzle."""

    puzzle: str
    solver: str
    status: Status
    count: int | None = None
    confirmed_by: str | None = None
    message: str = ""
    seconds: float = 0.0
