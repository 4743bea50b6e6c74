"""`verify`: look for the smallest puzzle that breaks each solver."""

from dataclasses import replace

from harness.judge.cases import generate_cases
from harness.results.status import Status
from harness.results.verification import Grade, Verification
from harness.workflows.entrant import Entrant
from harness.workflows.examiner import Examiner
from harness.workflows.grading import Grading
from harness.workflows.lineup import Pick, pick_solvers
from harness.workflows.observer import Observer
from harness.workflows.puzzles import Numbers, parse_numbers
from harness.workflows.session import Session, stopped_early
from harness.workflows.settings import Settings, check_task, whole_number
from solvers.errors import InputError
from solvers.protocol import Task

_LARGEST_GENERATED = 200
_MOST_CASES = 100_000


def verify(
    solvers: object,
    n: Numbers = "1..8",
    *,
    task: Task | None = None,
    cases: int = 200,
    seed: int = 0,
    timeout: float | None = 5,
    witness_timeout: float | None = 60,
    memory: int | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    observer: Observer | None = None,
) -> Verification:
    """Try each solver on plain boards, `cases` seeded random puzzles, and the edge cases.

    Without `task`, every task that a solver has code for is tested. In a test suite, write
    `harness.verify([my_solver]).raise_for_status()`.
    """
    if task is not None:
        check_task(task)
    session = Session(Settings.of(timeout, witness_timeout, memory, jobs, scheduler), observer)
    sizes = parse_numbers("--n", n, least=1)
    if whole_number("--cases", cases, least=0) > _MOST_CASES:
        raise InputError(f"--cases {cases} is too many: the most is {_MOST_CASES:,}")
    if cases and sizes[-1] > _LARGEST_GENERATED:
        raise InputError(f"random puzzles go up to n={_LARGEST_GENERATED}: add --cases 0")
    picks = pick_solvers(solvers, session.warn)
    puzzles, examiner = generate_cases(sizes, cases, seed), Examiner(session)
    limit_flags = ["--timeout", f"{session.settings.limits.timeout:g}"]
    limit_flags += [] if memory is None else ["--memory", str(memory)]
    grades: dict[str, Grade] = {}

    async def grade(pick: Pick) -> None:
        session.observer.progress(len(grades), len(picks), pick.spec.name)
        entrant = Entrant(pick, session)
        graded = await Grading(entrant, examiner, puzzles, task).grade(limit_flags)
        if graded.status is Status.OK and entrant.profile.lists_two_ways and "all" in graded.tasks:
            entrant = Entrant(replace(pick, spec=pick.spec.with_option("via", "solve")), session)
            second = await Grading(entrant, examiner, puzzles, "all").grade(limit_flags)
            graded = graded if second.status is Status.OK else second
        grades[pick.spec.name] = graded

    def so_far() -> Verification:
        results = [grades[pick.spec.name] for pick in picks if pick.spec.name in grades]
        complete = len(results) == len(picks)
        warnings = tuple(session.warnings)
        return Verification(seed=seed, complete=complete, results=results, warnings=warnings)

    try:
        session.run(lambda: session.for_each(picks, grade, session.jobs.slots))
    except (KeyboardInterrupt, InputError) as error:
        if not grades:
            raise
        raise stopped_early(error, so_far()) from None
    return so_far()
