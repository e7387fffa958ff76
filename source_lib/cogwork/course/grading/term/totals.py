"""Each student's total for the term: a weighted mean of their lessons' shares."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from cogwork.course.grading.model import Person, Record
from cogwork.course.grading.term.lateness import deadline
from cogwork.course.grading.term.rules import Rules
from cogwork.course.terminal import counted


@dataclass
class Total:
    """`percents` has each lesson that has a score. `waiting` says why `percent` may yet change.

    `percent` is None if a lesson could not be graded, or if none counts.
    """

    person: Person
    percent: float | None = None
    percents: dict[str, float] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        if self.percent is None:
            return "no total"
        return "provisional" if self.waiting else "complete"


def totals(
    rules: Rules, records: Mapping[str, Sequence[Record]], people: Iterable[Person], now: datetime
) -> list[Total]:
    """`records` has every graded lesson's, with the rules applied."""
    by_student = {name: {r.person.student: r for r in each} for name, each in records.items()}
    return [
        _total(rules, person, {n: each.get(person.student) for n, each in by_student.items()}, now)
        for person in people
    ]


def about_totals(rules: Rules, graded: Collection[str]) -> Iterator[str]:
    """What the instructor might not expect of the totals."""
    named = {*rules.lessons, *(lesson for _, lesson in rules.students if lesson)}
    if to_come := sorted(named - {*graded}):
        yield f"Not graded yet, and so not in the term's totals: {', '.join(to_come)}."
    unweighted = [name for name in graded if rules.of_lesson(name).weight is None]
    if unweighted and any(rule.weight for rule in rules.lessons.values()):
        yield f"With no weight in term.toml, and so a weight of 1: {', '.join(unweighted)}."


def _total(rules: Rules, person: Person, work: Mapping[str, Record | None], now: datetime) -> Total:
    total, parts, has_failed = Total(person), {}, False
    for name, record in work.items():
        own, given = rules.of_student(person.student, name), rules.of_lesson(name).weight
        weight, share = Fraction(1 if given is None else given), Fraction(0)
        if record and record.score is not None and record.max_score and not own.missing:
            share = Fraction(record.score) / Fraction(record.max_score)
            total.percents[name] = float(100 * share)
        if own.excused:
            total.excused.append(name)
            continue
        if not weight or (record and not record.max_score):
            continue
        if not record and not own.missing and now < (deadline(rules, name, own) or now):
            total.waiting.append(f"{name} is not due yet, and is left out.")
            continue
        if not record or own.missing:
            total.missing.append(name)
            total.percents[name] = 0
        else:
            has_failed |= record.score is None
            total.waiting += _waiting(record)
        parts[name] = (weight, share)
    if not parts:
        total.waiting.append("No lesson counts.")
        return total
    droppable = [name for name in parts if not rules.of_lesson(name).never_drop]
    mean, dropped = _best_mean(parts, droppable, rules.drop_lowest)
    if has_failed:
        total.waiting.append(
            f"With 0 for that, the total would be {float(100 * mean):.2f}. Grade a readable file, "
            "or give the student missing = true or excused = true in term.toml."
        )
    else:
        total.percent, total.dropped = float(100 * mean), dropped
    return total


def _waiting(record: Record) -> Iterator[str]:
    if record.status == "failed":
        yield f"{record.lesson} could not be graded."
    if record.status == "review":
        yield f"{record.lesson} is marked for review."
    if record.unmarked:
        yield f"{record.lesson} has {counted(record.unmarked, 'unmarked answer')}, so far worth 0."


def _best_mean(
    parts: Mapping[str, tuple[Fraction, Fraction]], droppable: Sequence[str], most: int
) -> tuple[Fraction, list[str]]:
    """The highest mean of (weight, share) pairs with up to `most` left out, and those left out.

    Under weights the lowest share is not always the best to drop. Dinkelbach's method drops those
    that pull the mean down most, and repeats with the new mean until that rises no further.
    """
    dropped: list[str] = []
    best = None
    while True:
        kept = [part for name, part in parts.items() if name not in dropped]
        mean = Fraction(sum(w * share for w, share in kept), sum(w for w, _ in kept))
        if mean == best:
            return mean, sorted(dropped)
        pulls = sorted((parts[name][0] * (parts[name][1] - mean), name) for name in droppable)
        best, dropped = mean, [name for pull, name in pulls[:most] if pull < 0]
