"""`compare`: cross-check solvers on the same puzzles, and time them."""

import math
import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from harness.execute.machine import describe_machine
from harness.results import storage
from harness.results.run import LimitsRecord, PuzzleRecord, Run, SolverRecord
from harness.workflows.autosave import Autosave
from harness.workflows.comparison import Comparison, refuse_listing
from harness.workflows.lineup import Pick, default_solvers, pick_solvers
from harness.workflows.observer import Observer
from harness.workflows.publish import Pictures
from harness.workflows.puzzles import Numbers, Sources, gather_puzzles, names_files
from harness.workflows.session import Session, stopped_early
from harness.workflows.settings import Settings, check_task, whole_number
from solvers.errors import InputError
from solvers.notation.puzzle_files import NamedPuzzle
from solvers.protocol import Task
from solvers.puzzle import Square

_DEFAULT_SIZES = "4..12"


def compare(
    solvers: object = None,
    puzzles: Sources | None = None,
    *,
    n: Numbers | None = None,
    block: Iterable[Square] = (),
    place: Iterable[Square] = (),
    diagonals: Numbers | None = None,
    task: Task = "all",
    repeat: int | None = None,
    fresh: bool = False,
    timeout: float | None = 60,
    witness_timeout: float | None = 60,
    memory: int | str | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    save: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    html: str | os.PathLike[str] | None = None,
    plot: str | os.PathLike[str] | None = None,
    observer: Observer | None = None,
) -> Run:
    """Run each solver on each puzzle, in worker processes, and judge every answer.

    `solvers` are specs, functions, classes or objects; `puzzles` are sizes, `Puzzle`s or paths.
    The other arguments mirror the command's flags. Bad input raises `InputError`, and Ctrl-C
    raises `Interrupted`, which holds what had finished.
    """
    check_task(task)
    repeat = None if repeat is None else whole_number("--repeat", repeat, least=1)
    session = Session(Settings.of(timeout, witness_timeout, memory, jobs, scheduler), observer)
    sizes = _DEFAULT_SIZES if puzzles is None and n is None else n
    named = gather_puzzles(puzzles, sizes, block, place, diagonals)
    if solvers is None:
        boards = [each.puzzle for each in named]
        picks = default_solvers(task, boards, names_files(named), session.warn)
    else:
        picks = pick_solvers(solvers, session.warn)
    refusals = [refuse_listing(task, each.puzzle, session.settings.limits.memory) for each in named]
    if all(refusals):
        raise InputError(refusals[0])
    if refusal := next(filter(None, refusals), None):
        session.warn(refusal)

    path = None if save is None else Path(save)
    pictures = Pictures.checked(plot, html, sparing=path)
    plan = _plan(session.settings, picks, named, task, repeat, fresh)
    comparison = Comparison(session, picks, named, plan, _open_saved(path, resume, force))
    return _conduct(comparison, session, path, pictures)


def _conduct(
    comparison: Comparison, session: Session, path: Path | None, pictures: Pictures
) -> Run:
    stop: BaseException | None = None
    so_far = partial(comparison.snapshot, complete=False)
    autosave = Autosave(path, lambda: comparison.calls, so_far) if path else None
    try:
        session.run(comparison.play, autosave)
    except (KeyboardInterrupt, InputError) as error:
        if not comparison.calls:  # there is nothing to show, and no reason to touch the file
            raise
        stop = error
    so_far()  # judges what was still under way
    for doubt in comparison.ledger.doubts():
        session.warn(doubt)
    run = comparison.snapshot(complete=stop is None)
    try:
        if path:
            storage.save(run, path)
        if stop is None:
            pictures.write(run)
    except InputError as error:
        stop = error
    if stop:
        raise stopped_early(stop, run) from None
    return run


def _open_saved(path: Path | None, resume: bool, force: bool) -> Run | None:
    if path is None:
        if resume or force:
            raise InputError(f"--{'resume' if resume else 'force'} needs a file: add --save FILE")
        return None
    if resume and force:
        raise InputError("--resume keeps the saved results and --force discards them: choose one")
    storage.check_writable(path)
    if not path.exists() or force:
        return None
    if not resume:
        raise InputError(f"{path} already exists: add --resume to go on, or --force to replace it")
    return storage.load_run(path)


def _plan(
    settings: Settings,
    picks: Sequence[Pick],
    puzzles: Sequence[NamedPuzzle],
    task: Task,
    repeat: int | None,
    fresh: bool,
) -> Run:
    timeout, witness_timeout = (
        limits.timeout if limits.timeout < math.inf else None
        for limits in (settings.limits, settings.witness_limits)
    )
    return Run(
        task=task,
        complete=False,
        environment=describe_machine(),
        limits=LimitsRecord(
            timeout=timeout,
            witness_timeout=witness_timeout,
            memory=settings.limits.memory,
            jobs=settings.jobs,
            repeat=repeat,
            fresh=fresh,
        ),
        solvers={p.spec.name: SolverRecord(spec=p.spec.text, named=p.named) for p in picks},
        puzzles={named.name: PuzzleRecord.of(named.puzzle) for named in puzzles},
        results=[],
    )
