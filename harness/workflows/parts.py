"""Counting a puzzle's parts on every job at once."""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import monotonic

from harness.execute.limits import Limits
from harness.execute.worker import Worker
from harness.judge.answer import Answer
from harness.judge.verdict import Judge, Verdict
from harness.results.checkpoint import PartRecord, Progress
from harness.workflows.attempt import Call
from harness.workflows.entrant import Entrant
from harness.workflows.session import Session
from solvers.notation.reading import Reading
from solvers.puzzle import Puzzle
from solvers.split import split

WHOLE = (PartRecord(1, (), ()),)

_BATCH_SECONDS = 0.4  # long beside a cluster's cost per task, short beside a checkpoint's interval


class PartFailed(Exception):
    def __init__(self, verdict: Verdict, puzzle: Puzzle) -> None:
        super().__init__(verdict, puzzle)
        self.verdict, self.puzzle = verdict, puzzle


def parts_of(puzzle: Puzzle) -> tuple[PartRecord, ...]:
    return tuple(
        PartRecord(
            part.weight,
            tuple(sorted(part.puzzle.blocked - puzzle.blocked)),
            tuple(sorted(part.puzzle.placed - puzzle.placed)),
        )
        for part in split(puzzle)
    )


def count_in(answer: Answer, puzzle: Puzzle, silence_means_none: bool) -> int:
    """The number that an answer gives, unless it is seen to be bad."""
    verdict = Judge(puzzle, [answer]).verdict(answer, silence_means_none)
    unexplained = answer.outcome.reply.silent and not silence_means_none
    if answer.count is None or unexplained or verdict.status.failed:
        raise PartFailed(verdict, puzzle)
    return answer.count


async def count_parts(
    progress: Progress, entrant: Entrant, session: Session, on_progress: Callable[[], None]
) -> None:
    """Fill in `progress.counts`, or raise `PartFailed`."""
    puzzle, slots = progress.puzzle.to_puzzle(), session.jobs.slots
    waiting = [index for index in range(len(progress.parts)) if index not in progress.counts]
    random.Random(0).shuffle(waiting)  # neighbours cost alike, which would skew the ETA

    limits = session.settings.limits
    deadline = monotonic() + limits.timeout

    async def lane() -> None:
        size = 1
        while waiting:
            parts = {index: progress.parts[index] for index in waiting[-size:]}
            del waiting[-size:]
            began = monotonic()
            # Once the whole count has timed out, no call should go on for long.
            left = replace(limits, timeout=deadline - began + _BATCH_SECONDS)
            batch = _Batch(puzzle, parts, left, entrant.profile.reading, entrant.has_solved)
            counts = await session.jobs.run(entrant.spec, batch)
            progress.counts.update(counts)
            waiting.extend(parts.keys() - counts.keys())
            on_progress()
            fits = len(counts) * _BATCH_SECONDS / (monotonic() - began)
            size = max(1, int(min(fits, 8 * size, len(waiting) / (2 * slots))))

    if progress.parts == WHOLE and waiting:  # asked this way, a solver with state gets its due
        answer = (await entrant.ask("count", puzzle)).answer
        progress.counts[0] = count_in(answer, puzzle, entrant.has_solved)
        on_progress()
        return
    lanes = [asyncio.ensure_future(lane()) for _ in range(slots)]
    try:
        await asyncio.gather(*lanes)
    finally:
        for each in lanes:
            each.cancel()


@dataclass(frozen=True)
class _Batch:
    """Parts to count on one worker. It leaves some undone sooner than run long."""

    puzzle: Puzzle
    parts: dict[int, PartRecord]
    limits: Limits
    reading: Reading
    silence_means_none: bool

    def __call__(self, worker: Worker) -> dict[int, int]:
        counts, deadline = {}, monotonic() + 1.5 * _BATCH_SECONDS
        for index, part in self.parts.items():
            blocked, placed = self.puzzle.blocked, self.puzzle.placed
            puzzle = Puzzle(
                self.puzzle.n, blocked=blocked.union(part.blocked), placed=placed.union(part.placed)
            )
            answer = Call("count", puzzle, self.limits, self.reading)(worker).answer
            counts[index] = count_in(answer, puzzle, self.silence_means_none)
            if monotonic() > deadline:
                break
        return counts
