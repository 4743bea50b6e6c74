"""Which line of some printouts states the number of solutions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from solvers.answers import prose
from solvers.answers.survey import Survey

Totals = dict[str, int]
"""For the skeleton of each such line, which of its numbers that is."""


class _Candidate(NamedTuple):
    key: str
    place: int
    claim: prose.Claim | None
    right: bool
    """It equals the count in every printout."""
    near: bool
    """It follows the count too closely to be anything else."""


def find_totals(surveys: Sequence[Survey], boards: Sequence[int]) -> tuple[Totals, bool]:
    """The totals, given how many `boards` each printout shows, and whether one of them is right."""
    told = [s for s, k in zip(surveys, boards, strict=True) if s.whole and (k or not any(boards))]
    found = list(_candidates(told, has_boards=any(boards))) if told else []
    claimed = [each for each in found if each.claim and not each.claim.unique]
    if claimed and not _are_several(told):  # one match may be chance, and words outweigh it
        found = [each for each in found if each.claim]
    right = [each for each in found if each.right]
    near = [each for each in found if each.near]
    explicit = [each for each in claimed if each.claim and each.claim.explicit]
    if max(boards) == 1 and not right and not _are_several(told):
        chosen = explicit + [each for each in near if each.claim]  # a search's figures vary
    elif any(boards) or (right and (explicit or _are_several(told) or not claimed)):
        chosen = near + right + explicit
    else:
        chosen = explicit or claimed or near or [each for each in found if each.claim]
    if not chosen and not any(boards):
        return _only_number(told), False
    return {each.key: each.place for each in chosen}, bool(right)


def grows_with_the_count(surveys: Sequence[Survey]) -> bool:
    """Whether the lines that were not read may be boards. Counting them aloud is no sign of it."""
    largest = max(surveys, key=lambda survey: survey.solutions or 0)
    if (count := largest.solutions or 0) < 2:
        return False
    aloud = [
        key
        for key, times in largest.times.items()
        if times <= count + 1 and re.fullmatch(r"\W{0,3}(?:[^\W\d]{2,}\W{0,3}){1,6}#?\W{0,3}", key)
    ]

    def unread(survey: Survey) -> int:
        return survey.length - sum(survey.times[key] * len(largest.lines[key][1]) for key in aloud)

    usual = min(map(unread, surveys)) if _are_several(surveys) else 200
    return unread(largest) - usual >= 0.8 * count * largest.n


def _candidates(surveys: Sequence[Survey], *, has_boards: bool) -> Iterator[_Candidate]:
    first, several = surveys[0], _are_several(surveys)
    loose = Counter(key for key, _ in first.loose_numbers())
    varied = {key for survey in surveys for key in survey.varied}
    for key, (_, line) in first.lines.items():
        if key.startswith("%") or any(key not in survey.lines for survey in surveys):
            continue
        # The first of a series of lines may follow a prompt.
        is_a_series = key in varied or key.endswith(tuple(filter(prose.words, varied)))
        if has_boards and (is_a_series or (several and _is_a_banner(key, surveys))):
            continue
        claims = {c.value: c for c in prose.claims(line, first.n) if c.size in (None, first.n)}
        columns = zip(
            prose.figures(key), *(survey.numbers(key) for survey in surveys), strict=False
        )
        for index, (is_figure, *values) in reversed(list(enumerate(columns))):
            claim = claims.pop(values[0], None)
            # In a lone printout, only a labelled number that stands alone can be told by its value.
            is_telling = several or not (is_figure or loose[key] > 1 or not prose.words(key))
            if not claim and (not is_telling or values == [survey.n for survey in surveys]):
                continue
            pairs = [(v, s.solutions) for v, s in zip(values, surveys, strict=True) if s.solutions]
            near = all(
                c <= 2 * v <= 4 * c if claim or several else abs(v - c) <= 2 for v, c in pairs
            )
            near = near and (not claim.unique if claim else not is_figure)
            right = all(value == count for value, count in pairs)
            if near or not is_a_series or prose.words(key):  # or they may be the cells of a board
                yield _Candidate(key, index, claim, bool(pairs) and right, bool(pairs) and near)


def _is_a_banner(key: str, surveys: Sequence[Survey]) -> bool:
    """Whether a line is the same at every size, and comes before the boards."""
    is_early = all(s.lines[key][0] <= s.found[0].line for s in surveys if s.found)
    return is_early and len({survey.lines[key][1] for survey in surveys}) == 1


def _only_number(surveys: Sequence[Survey]) -> Totals:
    """A short printout with one number in it can only mean that as its answer, if it varies."""
    loose = [survey.loose_numbers() for survey in surveys]
    if not surveys or any(len(each) != 1 for each in loose) or surveys[0].times.total() > 3:
        return {}
    if len(surveys) > 1 and all(each == loose[0] for each in loose):
        return {}
    ((key, value),) = loose[0]
    return {} if prose.NO_TOTAL.search(key) else {key: surveys[0].numbers(key).index(value)}


def _are_several(surveys: Sequence[Survey]) -> bool:
    return len({survey.solutions for survey in surveys}) > 1
