"""How late a piece of work is, and what that costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from cogwork.course.grading.model import Adjustment, Record
from cogwork.course.grading.term.rules import LateRule, Rules, Span, StudentRule
from cogwork.course.terminal import counted

# Stands for a deadline that only the platform knows.
_SOME_DEADLINE = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Timing:
    """When work was due and when it came, in UTC and to the minute. Days are those of `zone`."""

    due: datetime
    came: datetime
    zone: tzinfo
    is_extended: bool

    def is_late(self, grace: Span) -> bool:
        return self.came > grace.after(self.due, self.zone)

    def begun(self, period: str) -> int:
        """How many days or hours have begun since the deadline."""
        if period == "hour":
            return -((self.due - self.came) // timedelta(hours=1))
        days = max(1, (self.came - self.due).days)
        while Span(days).after(self.due, self.zone) < self.came:
            days += 1
        return days


def deadline(rules: Rules, lesson: str, own: StudentRule) -> datetime | None:
    """A student's own deadline, if the rules give one."""
    return _moved(rules.of_lesson(lesson).due, own.extension, rules.zone)


def timing(rules: Rules, record: Record, members: Sequence[StudentRule]) -> Timing | None:
    """None if it cannot be told. Those who made the work share the latest of their deadlines."""
    due, delivery = rules.of_lesson(record.lesson).due, record.delivery
    arrivals = [own.arrival for own in members if own.arrival is not None]
    extensions = [own.extension for own in members if own.extension is not None]
    dates = [each for each in extensions if isinstance(each, datetime)]
    if not arrivals and delivery.at and (due or dates):
        at = datetime.fromisoformat(delivery.at)
        arrivals = [at.replace(tzinfo=at.tzinfo or rules.zone).astimezone(UTC)]
    if not arrivals and delivery.hours_late is not None:
        arrivals = [Span(minutes=round(delivery.hours_late * 3600) / 60)]
    zone = rules.zone
    if not due and not any(isinstance(each, datetime) for each in (*arrivals, *extensions)):
        due, zone = _SOME_DEADLINE, UTC
    came = [time for each in arrivals if (time := _moved(due, each, zone))]
    deadlines = [time for own in members if (time := _moved(due, own.extension, zone))]
    if not came or not deadlines:
        return Timing(_SOME_DEADLINE, _SOME_DEADLINE, UTC, False) if Span() in arrivals else None
    last, first = (time.replace(second=0, microsecond=0) for time in (max(deadlines), min(came)))
    return Timing(last, first, zone, bool(extensions))


def _moved(due: datetime | None, by: datetime | Span | None, zone: tzinfo) -> datetime | None:
    if isinstance(by, Span):
        return due and by.after(due, zone)
    return by or due


def penalty(rule: LateRule, late: Timing, record: Record) -> Adjustment:
    begun = late.begun(rule.per)
    full = begun * rule.penalty.points(record.max_score)
    capped = min(full, rule.cap.points(record.max_score)) if rule.cap else full
    taken = min(capped, max(record.score or 0, 0))
    reason = f"{counted(begun, rule.per)} late"
    reason += " after an extension" * late.is_extended
    reason += f", at {rule.penalty} for each {rule.per} begun"
    reason += f", up to {rule.cap}" * (capped < full)
    reason += ", but not below 0" * (taken < capped)
    return Adjustment(0 - taken, f"{reason}.")
