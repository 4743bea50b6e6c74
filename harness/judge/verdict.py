"""Verdicts. There is no vote: anyone's valid board refutes, and only a witness confirms."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from harness.judge.answer import Answer, Clues
from harness.judge.experts import expert_on
from harness.judge.published import (
    CLASSES_SOURCE,
    published_classes,
    published_solutions,
    source_of,
)
from harness.results.run import Evidence
from harness.results.status import Status


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    status: Status
    message: str = ""
    confirmed_by: str | None = None
    evidence: Evidence | None = None
    clues: Clues = field(default_factory=dict)
    """For a wrong answer, the causes that fit it."""


class Judge:
    """Judges any of the answers to one puzzle in the light of them all."""

    def __init__(self, answers: Sequence[Answer], witnesses: Sequence[Answer] = ()) -> None:
        answers = [*answers, *witnesses]
        self.published = published_solutions(answers[0].puzzle)
        self.known = reduce(operator.or_, [answer.boards for answer in answers])
        """Every valid board that anyone gave."""
        self._too_slow = [w.witness for w in witnesses if w.outcome.stopped is Status.TIMEOUT]
        self._refutations = {a: self._refutation(a) for a in answers if a.finished}
        unrefuted = (a for a, refutation in self._refutations.items() if not refutation)
        self._standing = [a for a in unrefuted if not a.outcome.silent]
        # A `first` that found a board says nothing about how many there are.
        self._witnesses = [a for a in self._standing if a.witness and _gives_total(a)]

    @property
    def all_known(self) -> bool:
        """Whether `known` is shown to be every solution."""
        proved = (witness.listed or witness.count == 0 for witness in self._witnesses)
        return self.published == len(self.known) or any(proved)

    def verdict(self, answer: Answer) -> Verdict:
        verdict = self._decide(answer)
        if verdict.status is Status.WRONG and (answer.fault or answer.classes is None):
            find_clues = expert_on(answer.puzzle.problem).find_clues
            return replace(verdict, clues=find_clues(answer, self.known, self.all_known))
        if self._too_slow and verdict.status in (Status.UNCONFIRMED, Status.DISPUTED):
            remedy = f"{self._too_slow[-1]} needs a longer --witness-timeout"
            return replace(verdict, message=f"{verdict.message}: {remedy}")
        return verdict

    def _decide(self, answer: Answer) -> Verdict:
        outcome = answer.outcome
        if answer.fault:
            return Verdict(
                answer, Status.WRONG, answer.fault.message, evidence=answer.fault.evidence
            )
        if outcome.stopped:
            return Verdict(answer, outcome.stopped, outcome.message)
        if answer.unexplained_silence:
            return _on_silence(answer)
        if not _gives_total(answer):
            return Verdict(answer, Status.OK, confirmed_by="checker")
        if refutation := self._refutations[answer]:
            if outcome.cut_short:
                return Verdict(
                    answer, Status.GAVE_UP, f"its output was cut short after {answer.count:,} found"
                )
            return _on_silence(answer) if outcome.silent and outcome.chatter else refutation
        if self.published is not None:
            return Verdict(answer, Status.OK, confirmed_by=source_of(answer.puzzle.problem))
        return self._witnessed(answer)

    def _refutation(self, answer: Answer) -> Verdict | None:
        count = answer.count
        if count is None or not _gives_total(answer):
            return None
        if answer.listed or count == 0:
            missing = self.known - answer.boards
            if len(missing):
                is_a_class = answer.classes is not None
                evidence = Evidence("missing", next(iter(missing)), whole_class=is_a_class)
                return self._wrong(answer, evidence, missing=len(missing))
        if self.published not in (None, count) or count < len(self.known):
            return self._wrong(answer)
        return None

    def _wrong(self, answer: Answer, evidence: Evidence | None = None, missing: int = 0) -> Verdict:
        truth = f"{len(self.known):,} valid {_boards(answer, len(self.known))} found"
        if self.published is not None:
            source = source_of(answer.puzzle.problem)
            truth = f"there {_are(self.published)} {self.published:,} ({source})"
        if answer.classes:
            classes = published_classes(answer.puzzle)
            truth = f"there are {classes:,} ({CLASSES_SOURCE})" if classes else "there are more"
        elif answer.count and missing:
            missing = (self.published or len(self.known)) - answer.count
            truth += f": {missing:,} {_are(missing)} missing"
        return Verdict(answer, Status.WRONG, f"{_claim(answer)}, but {truth}", evidence=evidence)

    def _witnessed(self, answer: Answer) -> Verdict:
        others = [witness for witness in self._witnesses if not witness.kin & answer.kin]
        # A listing has shown its boards, so it outweighs any bare number, even its own solver's.
        if listing := next((witness for witness in self._witnesses if witness.listed), None):
            if listing.count != answer.count:
                message = f"{_claim(answer)}, but {listing.witness} listed all {listing.count:,}"
                return Verdict(answer, Status.WRONG, message)
            others = [witness for witness in others if witness.count == listing.count]
        if others and all(witness.count == answer.count for witness in others):
            return Verdict(answer, Status.OK, confirmed_by=others[0].witness)
        rivals = (a for a in (*others, *self._standing) if _gives_total(a))
        if not listing and (rival := next((a for a in rivals if a.count != answer.count), None)):
            message = (
                f"{_claim(answer)}, but {rival.witness or 'another answer'} has {rival.count:,}"
            )
            return Verdict(answer, Status.DISPUTED, f"{message}, and no listing settles it")
        return Verdict(answer, Status.UNCONFIRMED, "no fault found, but no witness confirms it")


def judge_alone(answer: Answer) -> Verdict:
    """What can be said of an answer with no other to compare it with."""
    return Judge([answer]).verdict(answer)


def _gives_total(answer: Answer) -> bool:
    return answer.task != "first" or answer.count == 0


def _claim(answer: Answer) -> str:
    if not answer.count and answer.outcome.count is None:
        return "gave no answer" if answer.outcome.silent else "found no solution"
    if answer.classes:
        return f"listed boards of {answer.classes:,} class{'es' * (answer.classes != 1)}"
    if answer.listed:
        return f"listed {answer.count:,} solution{'s' * (answer.count != 1)}"
    return f"counted {answer.count:,}"


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def _boards(answer: Answer, count: int) -> str:
    return answer.puzzle.words.solution + (" was" if count == 1 else "s were")


def _on_silence(answer: Answer) -> Verdict:
    if chatter := answer.outcome.chatter:
        return Verdict(
            answer, Status.ERROR, f"printed nothing that reads as an answer: {chatter!r}"
        )
    return Verdict(
        answer,
        Status.UNCONFIRMED,
        "gave no answer, and has solved no puzzle to show that this means there is none",
    )
