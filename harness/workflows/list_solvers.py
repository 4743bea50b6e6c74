"""`list`: the solvers that have a name, and whether each can run."""

from dataclasses import dataclass, replace

from solvers.loading.parsing import parse_spec
from solvers.protocol import Task
from solvers.puzzle import Puzzle
from solvers.registry import Entry, entries

_LOADING_SECONDS = 10


@dataclass(frozen=True)
class Listing:
    name: str
    available: bool
    description: str
    tasks: tuple[Task, ...]
    library: str | None
    """Its library's distribution and version."""
    builtin: bool
    install: str | None = None
    problem: str | None = None


def list_solvers(load_all: bool = False) -> list[Listing]:
    """Importing the libraries takes seconds, so only what looks doubtful is loaded by default."""
    listings = []
    for entry in entries().values():
        library = entry.library
        version = library.version if library else None
        listing = Listing(entry.name, True, entry.description, entry.tasks, version, entry.builtin)
        if library and entry.builtin and not library.found:
            listing = replace(listing, available=False, install=library.install, problem="missing")
        elif load_all or not entry.builtin or (library and not library.as_installed):
            listing = _after_loading(entry, listing)
        listings.append(listing)
    return listings


def _after_loading(entry: Entry, listing: Listing) -> Listing:
    from harness.execute.machine import safe_memory
    from harness.execute.pool import Pool
    from harness.execute.worker import Limits
    from harness.session.call import Call

    pool, spec, limits = Pool(), parse_spec(entry.name), Limits(_LOADING_SECONDS, safe_memory(1))
    try:
        outcome = pool.run(spec, lambda worker: worker.start(limits)).outcome
        if entry.builtin and not outcome.stopped:  # it may reach for its library only when called
            outcome = pool.run(spec, Call("first", Puzzle(4), limits)).outcome
    finally:
        pool.close()
    if outcome.profile and not outcome.stopped:
        return replace(listing, tasks=outcome.profile.tasks)
    problem = "broken: " + outcome.message.partition("\n")[0]
    return replace(listing, available=False, problem=problem)
