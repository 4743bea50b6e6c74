"""`count`: long counts, in parts, with a checkpoint."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic

from harness.execute.worker import Worker
from harness.judge.answer import Answer
from harness.judge.published import CLASSES_SOURCE, published_classes
from harness.judge.verdict import Judge, Verdict
from harness.results import storage
from harness.results.checkpoint import Checkpoint, Progress, Total, open_checkpoint
from harness.results.run import PuzzleRecord
from harness.results.status import Status
from harness.workflows.attempt import witness_name
from harness.workflows.autosave import Autosave
from harness.workflows.entrant import Entrant
from harness.workflows.examiner import Examiner
from harness.workflows.lineup import pick_one
from harness.workflows.parts import WHOLE, PartFailed, count_parts, parts_of
from harness.workflows.puzzles import name_puzzle
from harness.workflows.session import Session, stopped_early
from solvers.errors import InputError
from solvers.notation.puzzle_files import NamedPuzzle
from solvers.puzzle import Puzzle
from solvers.symmetry import count_classes

_QUICK_UP_TO = 12


def count(
    puzzles: Sequence[NamedPuzzle],
    solver: str | None,
    unique: bool,
    path: Path | None,
    session: Session,
) -> list[Total]:
    checkpoint = open_checkpoint(path, tuple(PuzzleRecord.of(named.puzzle) for named in puzzles))
    counting = _Counting(session, checkpoint, solver, unique)
    autosave = Autosave(path, lambda: counting.changes, lambda: checkpoint) if path else None
    try:
        try:
            session.run(partial(counting.count_all, puzzles), autosave)
        finally:
            if path and counting.changes:
                storage.save(checkpoint, path)
    except (KeyboardInterrupt, InputError) as error:
        raise stopped_early(error, counting.totals) from None
    return counting.totals


class _Counting:
    def __init__(
        self, session: Session, checkpoint: Checkpoint, solver: str | None, unique: bool
    ) -> None:
        self._session, self._checkpoint = session, checkpoint
        self._solver, self._unique = solver, unique
        self._entrants: dict[str, Entrant] = {}
        self.totals: list[Total] = []
        self.changes = 0

    async def count_all(self, puzzles: Sequence[NamedPuzzle]) -> None:
        for named in puzzles:
            puzzle, began = named.puzzle, monotonic()
            entrant, number = self._entrant(puzzle), None
            try:
                number = await self._count(named, entrant)
                verdict = await self._judge(puzzle, number, entrant)
                if self._unique:
                    number, verdict = _by_classes(puzzle, number, verdict)
            except PartFailed as failure:
                where = "" if failure.puzzle == puzzle else f"on {name_puzzle(failure.puzzle)}: "
                verdict = replace(failure.verdict, message=where + failure.verdict.message)
            self.totals.append(
                Total(
                    puzzle=named.name,
                    solver=entrant.name,
                    status=verdict.status,
                    count=None if verdict.status.failed else number,
                    confirmed_by=verdict.confirmed_by,
                    message=verdict.message,
                    seconds=monotonic() - began,
                )
            )

    def _entrant(self, puzzle: Puzzle) -> Entrant:
        pick = pick_one(self._solver, puzzle, "count")
        return self._entrants.setdefault(pick.spec.name, Entrant(pick, self._session))

    async def _count(self, named: NamedPuzzle, entrant: Entrant) -> int:
        progress = await self._prepare(named.puzzle, entrant)
        timeout = self._session.settings.limits.timeout
        try:
            async with asyncio.timeout(None if timeout == math.inf else timeout):
                try:
                    await self._count_parts(named, entrant, progress)
                except PartFailed as failure:
                    # A solver may turn down every constrained puzzle, and still take the whole.
                    if failure.verdict.status is not Status.SKIPPED or progress.counts:
                        raise
                    progress = self._checkpoint.restart(progress, WHOLE)
                    await self._count_parts(named, entrant, progress)
        except TimeoutError:
            done = f"{len(progress.counts):,} of {len(progress.parts):,} parts"
            verdict = Verdict(Status.TIMEOUT, f"stopped after {timeout:g} s, with {done} counted")
            raise PartFailed(verdict, named.puzzle) from None
        return sum(progress.parts[index].weight * each for index, each in progress.counts.items())

    async def _prepare(self, puzzle: Puzzle, entrant: Entrant) -> Progress:
        """Load the solver on every job while the puzzle is split, as each takes a moment."""
        jobs, start = (
            self._session.jobs,
            partial(Worker.start, limits=self._session.settings.limits),
        )
        record = PuzzleRecord.of(puzzle)
        saved = next((each for each in self._checkpoint.progress if each.puzzle == record), None)
        splitting = asyncio.to_thread(lambda: saved.parts if saved else parts_of(puzzle))
        spare = range(1, jobs.slots if puzzle.n > _QUICK_UP_TO else 1)
        loading = asyncio.gather(
            entrant.introduce("count"), *(jobs.run(entrant.spec, start) for _ in spare)
        )
        parts, _ = await asyncio.gather(splitting, loading)
        if stopped := entrant.startup.outcome.stopped:
            raise PartFailed(Verdict(stopped, entrant.startup.outcome.message), puzzle)
        fingerprint = None if witness_name(entrant.spec) else entrant.startup.fingerprint
        if saved and saved.counts and saved.fingerprint != fingerprint:
            raise InputError(
                f"the checkpoint holds counts by {saved.solver} as it was then, which is not "
                f"{entrant.name} as it is now: use that solver, or another checkpoint file"
            )
        if saved and saved.counts:
            return saved
        parts = parts if entrant.profile.takes_puzzles else WHOLE
        return self._checkpoint.restart(Progress(record, entrant.name, fingerprint, (), {}), parts)

    async def _count_parts(self, named: NamedPuzzle, entrant: Entrant, progress: Progress) -> None:
        def report() -> None:
            label = f"{named.name} with {entrant.name}"
            self._session.observer.progress(len(progress.counts), len(progress.parts), label)

        def advanced() -> None:
            self.changes += 1
            report()

        report()
        await count_parts(progress, entrant, self._session, advanced)

    async def _judge(self, puzzle: Puzzle, number: int, entrant: Entrant) -> Verdict:
        answer = Answer.claiming("count", puzzle.n, number)
        if witness_name(entrant.spec):  # a witness would only do the same long work again
            return Judge(puzzle, [answer]).verdict(answer)
        return (await Examiner(self._session).judge(answer, puzzle, False)).verdict


def _by_classes(puzzle: Puzzle, total: int, verdict: Verdict) -> tuple[int | None, Verdict]:
    if verdict.status.failed:
        return None, verdict
    with suppress(ValueError):
        classes, published = count_classes(puzzle, total), published_classes(puzzle)
        if published is None:
            return classes, verdict
        if classes == published:
            return classes, replace(verdict, confirmed_by=CLASSES_SOURCE)
    return None, Verdict(Status.WRONG, f"counted {total:,}, which its symmetries rule out")
