"""What term.toml says, once its lessons, exercises and students have been found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo

EVERY_LESSON = ""


@dataclass(frozen=True)
class Span:
    """A length of time. `days` go by the wall clock, so one may have 23 or 25 hours."""

    days: float = 0
    minutes: float = 0

    def after(self, start: datetime, zone: tzinfo) -> datetime:
        """The end of the span, in UTC."""
        if self.days:
            start = start.astimezone(zone) + timedelta(days=self.days)
        return start.astimezone(UTC) + timedelta(minutes=self.minutes)


@dataclass(frozen=True)
class Amount:
    """Points, or a percentage of a lesson's points."""

    number: float
    is_percent: bool

    def points(self, max_score: float) -> float:
        return self.number * max_score / 100 if self.is_percent else self.number

    def __str__(self) -> str:
        if self.is_percent:
            return f"{self.number:g}% of the maximum"
        return f"{self.number:g} point{'s' * (self.number != 1)}"


@dataclass(frozen=True)
class LateRule:
    """`penalty` is taken for each "day" or "hour" begun, up to `cap` in all."""

    penalty: Amount
    per: str
    grace: Span = Span()
    cap: Amount | None = None


@dataclass(frozen=True)
class LessonRule:
    """`void` and the keys of `points` are exercises' ids. With no `weight`, a lesson weighs 1."""

    due: datetime | None = None
    weight: float | None = None
    never_drop: bool = False
    void: frozenset[str] = frozenset()
    points: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class StudentRule:
    """`extension` is a new deadline, or how far the lesson's is moved. `arrival` is when the work
    was handed in, or how long after the lesson's deadline.
    """

    extension: datetime | Span | None = None
    arrival: datetime | Span | None = None
    excused: bool = False
    missing: bool = False


@dataclass(frozen=True)
class Rules:
    """Every time is in UTC. `students` has StudentRule's fields, by student and lesson."""

    zone: tzinfo = UTC
    drop_lowest: int = 0
    late: LateRule | None = None
    lessons: Mapping[str, LessonRule] = field(default_factory=dict)
    students: Mapping[tuple[str, str], Mapping[str, object]] = field(default_factory=dict)

    def of_lesson(self, lesson: str) -> LessonRule:
        return self.lessons.get(lesson, LessonRule())

    def of_student(self, student: str, lesson: str) -> StudentRule:
        """What is said of one lesson takes the place of what is said of them all."""
        general, particular = (self.students.get((student, l), {}) for l in (EVERY_LESSON, lesson))
        return StudentRule(**{**general, **particular})  # type: ignore[arg-type]
