"""Which of the boards in some printouts are the answer, which repeat it, and which are a trace.

Choosing by evidence must never make a wrong solver right. So boards are set aside only by their
layout and label, all of a kind together, and never one by one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from solvers.answers import prose
from solvers.answers.layouts import is_solution
from solvers.answers.reading import TELLING_SIZE, Layout, Malformed, Role, Stream
from solvers.answers.survey import Survey
from solvers.answers.totals import find_totals
from solvers.protocol import Solution

_FEWEST_STEPS = 5


@dataclass
class Group:
    """The boards of one layout under some labels, in each printout."""

    layout: int
    labels: frozenset[str]
    boards: list[list[Solution | Malformed]]
    role: Role = "trace"

    @property
    def lengths(self) -> list[int]:
        return list(map(len, self.boards))

    @property
    def valid(self) -> set[tuple[int, object]]:
        return {(at, b) for at, boards in enumerate(self.boards) for b in boards if is_solution(b)}

    @property
    def ends_well(self) -> bool:
        """Whether no board but the last is ever valid, as in a local search."""
        return all({*filter(is_solution, some)} <= {*some[-1:]} for some in self.boards)

    @property
    def builds_up(self) -> bool:
        """Whether unfinished boards lead up to one valid board, which may then be shown again."""
        earlier = [board for some in self.boards for board in some if board != some[-1]]
        is_unfinished = all(not b or "has no queen" in str(b) for b in earlier)
        ends = all(some and is_solution(some[-1]) for some in self.boards)
        return any(earlier) and is_unfinished and ends

    @property
    def stream(self) -> Stream:
        return Stream(self.layout, self.labels, self.role)


def sort_out(surveys: Sequence[Survey], layouts: Sequence[Layout]) -> list[Group]:
    """The groups with their roles, starting with the answer if there is one."""
    groups = _groups(surveys)
    clean = set().union(*(g.valid for g in groups if len(g.valid) == sum(g.lengths)))
    # A trace passes through the answer on its way.
    kept = [g for g in groups if g.valid and (2 * len(g.valid) > sum(g.lengths) or g.valid - clean)]
    if len(surveys) == 1:  # where a row of statistics can be valid by chance
        kept = [g for g in kept if not all(map(_names_a_figure, g.labels))] or kept
    kept += [g for g in groups if not g.valid and _is_offered(g, kept, surveys, layouts)]
    streams = _merged(sorted(kept, key=groups.index), surveys)
    for group in streams:
        group.role = _role(group, streams[0], surveys)
    return [*streams, *(group for group in groups if group not in kept)]


def is_tangled(answer: Group, surveys: Sequence[Survey]) -> bool:
    """Whether the solutions seem to stand among a trace that no label sets apart."""
    if answer.role != "answer" or len(surveys) == 1 or min(answer.lengths) < 2:
        return False
    sound = [[b for b in some if not isinstance(b, Malformed)] for some in answer.boards]
    mostly_partial = all(
        0 < 2 * len(some) < k for some, k in zip(sound, answer.lengths, strict=True)
    )
    comes_right = all(
        is_solution(some[-1]) and some[0] not in ((), some[-1]) for some in answer.boards
    )
    lists_all = answer.lengths == [survey.solutions for survey in surveys]
    return (mostly_partial and all(is_solution(b) for some in sound for b in some)) or (
        answer.ends_well and comes_right and not lists_all
    )


def _groups(surveys: Sequence[Survey]) -> list[Group]:
    groups: dict[tuple[int, str], Group] = {}
    for at, survey in enumerate(surveys):
        for each in survey.found:
            if (key := (each.layout, each.label)) not in groups:
                groups[key] = Group(each.layout, frozenset([each.label]), [[] for _ in surveys])
            groups[key].boards[at].append(each.board)
    return sorted(groups.values(), key=lambda group: -sum(group.lengths))


def _group(surveys: Sequence[Survey], layout: int, labels: frozenset[str]) -> Group:
    boards = [
        [f.board for f in s.found if f.layout == layout and f.label in labels] for s in surveys
    ]
    return Group(layout, labels, boards)


def _merged(groups: Sequence[Group], surveys: Sequence[Survey]) -> list[Group]:
    """Labels that share out the solutions between them, as "1st" and "2nd" do, are one stream."""
    streams: list[Group] = []
    for group in groups:
        for at, stream in enumerate(streams):
            singles = len(surveys) > 1 and max(stream.lengths) == 1
            if stream.layout == group.layout and not singles and not stream.valid & group.valid:
                streams[at] = _group(surveys, group.layout, stream.labels | group.labels)
                break
        else:
            streams.append(group)
    return streams


def _role(group: Group, first: Group, surveys: Sequence[Survey]) -> Role:
    if len(surveys) == 1:
        return "answer" if group is first else "echo"
    if group is not first:
        is_example = max(group.lengths) == 1 < max(first.lengths) or first.role == "steps"
        return "sample" if is_example and len(group.valid) == sum(group.lengths) else "echo"
    lists_all = group.lengths == [survey.solutions for survey in surveys]
    is_search = group.ends_well and not lists_all and max(group.lengths) > _FEWEST_STEPS
    is_labelled = is_search and all(map(prose.STEP.search, group.labels))
    return "steps" if is_labelled or (group.builds_up and not lists_all) else "answer"


def _is_offered(
    group: Group, kept: Sequence[Group], surveys: Sequence[Survey], layouts: Sequence[Layout]
) -> bool:
    """Whether boards of which none is valid are nonetheless offered as solutions."""
    placed = {board for some in group.boards for board in some if type(board) is tuple and board}
    if not all(survey.whole for survey in surveys) and max(group.lengths) > 1:
        placed = set(filter(any, placed))  # the rows of the empty grid that it starts from
    if any(layouts[each.layout].shape == "grid" for each in kept):
        placed = {board for board in placed if board != tuple(range(len(board)))}  # a ruler
    if group.lengths == [survey.solutions for survey in surveys]:
        return len(placed) > len(surveys) or not kept
    if not placed and layouts[group.layout].shape == "pairs" and len(surveys) > 1:
        return False  # numbers pair up in many ways, and these never made a board
    lasts = [(survey, survey.found[-1]) for survey in surveys if survey.found]
    if any(last.layout != group.layout or last.label not in group.labels for _, last in lasts):
        return False
    if kept:  # a picture after the answer is a picture of it
        return bool(placed) and layouts[group.layout].shape == "grid" and max(group.lengths) == 1
    if find_totals(surveys, [0] * len(surveys))[1]:
        return False
    # It must be about all that is printed, with nothing after it that could be the real answer.
    return all(
        (survey.whole or len(placed) <= len(surveys))
        and (placed or (survey.whole and survey.length < 10 * len(survey.found) + 10))
        and sum(line > last.line for line, _ in survey.lines.values()) < TELLING_SIZE
        and survey.length < 40 * survey.n * len(survey.found) + 500
        for survey, last in lasts
    )


def _names_a_figure(label: str) -> bool:
    return bool(prose.FIGURE.search(label)) and not label.lower().startswith("solution")
