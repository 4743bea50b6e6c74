"""The loop of `compare`: which call is made when."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

from harness.execute.limits import show_memory
from harness.execute.pool import MOST_SOLVERS_AT_ONCE
from harness.judge.answer import Answer
from harness.judge.boards import BoardSet
from harness.judge.checker import listing_bytes
from harness.results.outcome import Outcome
from harness.results.run import Run
from harness.results.status import Status
from harness.workflows.attempt import Attempt
from harness.workflows.contest import Contest
from harness.workflows.entrant import Entrant
from harness.workflows.ledger import Ledger
from harness.workflows.lineup import Pick
from harness.workflows.resume import Claim, raised
from harness.workflows.session import Session
from harness.workflows.trial import Trial
from harness.workflows.turns import Turns
from harness.workflows.witness import call_witnesses
from solvers.notation.puzzle_files import NamedPuzzle
from solvers.protocol import Task
from solvers.puzzle import Puzzle


class Comparison:
    """Solvers go in groups small enough to keep a worker each, and a group goes puzzle by puzzle.

    A repeat joins the back of the queue of jobs, so a puzzle's solvers take their samples
    round-robin, and any drift in the machine's speed falls on them all alike.
    """

    def __init__(
        self,
        session: Session,
        picks: Sequence[Pick],
        puzzles: Sequence[NamedPuzzle],
        plan: Run,
        saved: Run | None,
    ) -> None:
        self.ledger = Ledger(plan, saved)
        self.calls = 0
        self._session, self._puzzles, self._plan = session, puzzles, plan
        self._entrants = [Entrant(pick, session, plan.limits.fresh) for pick in picks]
        self._contests: dict[str, Contest] = {}
        self._under_way: dict[str, Contest] = {}
        self._ceilings: dict[str, tuple[int, Status]] = {}
        self._climbing: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._last_cost: dict[str, float] = defaultdict(float)
        self._done, self._total = 0, len(picks) * len(puzzles)

    async def play(self) -> None:
        self._turns = Turns(self._session.jobs.slots)
        for start in range(0, len(self._entrants), MOST_SOLVERS_AT_ONCE):
            await self._play_group(self._entrants[start : start + MOST_SOLVERS_AT_ONCE])

    def snapshot(self, complete: bool) -> Run:
        for contest in self._under_way.values():
            self.ledger.record(contest)
        return self.ledger.run(complete, self._session.warnings)

    async def _play_group(self, group: list[Entrant]) -> None:
        last = group[-1] is self._entrants[-1]
        admitted = await asyncio.gather(*map(self._admit, group))
        group = [entrant for entrant, is_in in zip(group, admitted, strict=True) if is_in]

        async def play_puzzle(named: NamedPuzzle) -> None:
            contest = self._contests.pop(named.name, None) or Contest(named)
            self._under_way[named.name] = contest
            await self._play_contest(contest, group)
            self.ledger.record(self._under_way.pop(named.name))
            if not last:  # its boards may yet refute a solver of a later group, or be refuted
                self._contests[named.name] = contest

        slots = self._session.jobs.slots
        await self._session.for_each(self._puzzles, play_puzzle, 1 if slots == 1 else 4 * slots)

    async def _admit(self, entrant: Entrant) -> bool:
        self._session.observer.progress(self._done, self._total, f"loading {entrant.name}")
        await entrant.introduce(self._plan.task)
        if entrant.startup.outcome.stopped and not entrant.named:
            reason = entrant.startup.outcome.message.partition("\n")[0]
            self._session.warn(f"{entrant.name} is broken, and left out: it {reason}")
            self.ledger.withdraw(entrant.name)
            self._total -= len(self._puzzles)
            return False
        self.ledger.enter(entrant)
        return True

    async def _play_contest(self, contest: Contest, group: list[Entrant]) -> None:
        saved = self.ledger.results_on(contest.named.name)
        missing = [entrant for entrant in group if entrant.name not in saved]
        self._done += len(group) - len(missing)
        specs = {entrant.name: entrant.spec for entrant in group}
        for name, result in saved.items():
            if name in specs or name not in self._plan.solvers:  # else it is in another group
                self._note_limit(name, contest.named.puzzle, result.status)
                if claim := Claim.of(result, self._plan.task, specs.get(name)):
                    contest.claims[name] = claim
        await asyncio.gather(*(self._measure(entrant, contest) for entrant in missing))
        await self._rerun_contradicted(contest)
        if not contest.witnesses and (missing or self._may_confirm_saved(contest)):
            contest.witnesses = await call_witnesses(
                self._session, contest.named.puzzle, self._plan.task, contest.answers
            )
            await self._rerun_contradicted(contest)

    def _may_confirm_saved(self, contest: Contest) -> bool:
        saved, now = self.ledger.saved, self._plan.limits
        tried = saved.complete and not raised(saved.limits.witness_timeout, now.witness_timeout)
        return not tried and any(c.result.status is not Status.OK for c in contest.claims.values())

    async def _rerun_contradicted(self, contest: Contest) -> None:
        contradicted = contest.contradicted()
        for entrant in (entrant for entrant in self._entrants if entrant.name in contradicted):
            del contest.claims[entrant.name]
            self._total += 1
            await self._measure(entrant, contest)

    async def _measure(self, entrant: Entrant, contest: Contest) -> None:
        named, task = contest.named, self._plan.task
        trial = Trial(entrant, named, self._plan.limits.repeat)
        # A larger plain board waits to hear whether a smaller one hit a limit.
        async with self._climbing[entrant.name] if self._climbs(named.puzzle) else nullcontext():
            self._session.observer.progress(self._done, self._total, named.name)
            if excuse := self._excuse(entrant, named.puzzle):
                attempt = Attempt(Answer(task, excuse, BoardSet.empty(named.puzzle.n)), None, "", 0)
            else:
                # With several jobs the slowest go first, or one would run alone at the end.
                urgency = self._last_cost[entrant.name] * (self._session.jobs.slots > 1)
                attempt = await self._ask(entrant, named.puzzle, urgency)
            self._note_limit(entrant.name, named.puzzle, attempt.answer.outcome.stopped)
        self._last_cost[entrant.name] = attempt.cost
        contest.trials[entrant.name] = trial
        while True:
            trial.add(attempt)
            self.calls += 1
            if not trial.wants_more:
                break
            attempt = await self._ask(entrant, named.puzzle, urgency=0)
        self._done += 1
        self._session.observer.progress(self._done, self._total, named.name)

    async def _ask(self, entrant: Entrant, puzzle: Puzzle, urgency: float) -> Attempt:
        async with self._turns.take(urgency):
            return await entrant.ask(self._plan.task, puzzle)

    def _excuse(self, entrant: Entrant, puzzle: Puzzle) -> Outcome | None:
        """How a call would end, if that is known without making it."""
        if entrant.startup.outcome.stopped:
            return entrant.startup.outcome
        n, limit = self._ceilings.get(entrant.name, (puzzle.n, Status.OK))
        if self._climbs(puzzle) and n < puzzle.n:
            kind = "time" if limit is Status.TIMEOUT else "memory"
            return Outcome(Status.SKIPPED, f"n={n} already hit the {kind} limit")
        refusal = refuse_listing(self._plan.task, puzzle, self._session.settings.limits.memory)
        return Outcome(Status.MEMORY, refusal) if refusal else None

    def _climbs(self, puzzle: Puzzle) -> bool:
        """Whether the work is sure to grow with n, as it is not for `first`."""
        return puzzle.plain and self._plan.task != "first"

    def _note_limit(self, solver: str, puzzle: Puzzle, status: Status | None) -> None:
        if status and status.hit_limit and self._climbs(puzzle):
            ceiling = puzzle.n, status
            self._ceilings[solver] = min(self._ceilings.get(solver, ceiling), ceiling)


def refuse_listing(task: Task, puzzle: Puzzle, memory: int) -> str | None:
    """Why a listing is bound not to fit in memory, if it is."""
    if task != "all" or (needed := listing_bytes(puzzle)) <= memory:
        return None
    return (
        f"checking every solution of n={puzzle.n} takes {show_memory(needed)}, over the memory "
        f"limit of {show_memory(memory)}: use --task count"
    )
