"""Turn the text of term.toml into Rules, or into a list of all its slips."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo
from typing import Any

from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Person
from cogwork.course.grading.term import values
from cogwork.course.grading.term.naming import ClassList, exercise_named, lesson_named
from cogwork.course.grading.term.rules import EVERY_LESSON, LateRule, LessonRule, Rules
from cogwork.course.grading.term.statements import Keys, Setting, Slip, settings_in
from cogwork.course.grading.term.values import BadValue, nearest

_TOP, _LATE = "at the top of the file", "under [late]"
_LESSON, _STUDENT = "under a heading such as [lesson.02]", "under [[student]]"

# Each place's settings, and what reads them. A time is read once the zone is known.
_SETTINGS: dict[str, dict[str, Any]] = {
    _TOP: {"format": values.format_number, "time_zone": values.zone, "drop_lowest": values.count},
    _LATE: {
        "penalty": values.amount,
        "per": values.period,
        "grace": values.span,
        "cap": values.amount,
    },
    _LESSON: {
        "due": values.moment,
        "weight": values.weight,
        "never_drop": values.flag,
        "void": values.names,
        "points": values.points,
    },
    _STUDENT: {
        "name": values.name,
        "student": values.name,
        "lesson": values.names,
        "extension": values.span,
        "due": values.moment,
        "handed_in": values.moment,
        "late_by": values.span,
        "excused": values.flag,
        "missing": values.flag,
    },
}
# A student's settings that are two ways to say one thing, and StudentRule's field for it.
_FIELDS = {"due": "extension", "handed_in": "arrival", "late_by": "arrival"}
_OF_ONE_LESSON = ("due", "handed_in", "late_by", "missing")

# A heading's settings by name, each with its value as read, or None if that was a slip.
_Section = dict[str, Setting]


class Slips(Exception):
    """Every slip in the file, in order, each as its line's number and text and then its mend."""

    def __init__(self, slips: Iterable[Slip], lines: list[str]) -> None:
        self.told = [
            f"line {slip.line}: {lines[slip.line - 1].strip():.100}\n    {slip.message}"
            for slip in sorted(set(slips))
        ]
        super().__init__("\n".join(self.told))


def read_rules(
    text: str, graded: Mapping[str, Lesson], to_come: Collection[str], people: Iterable[Person]
) -> Rules:
    """`to_come` names the course's other lessons and problem sets. Raises Slips."""
    lines = re.split(r"\r\n?|\n", text)
    settings, slips = settings_in(lines)
    reader = _Reader(graded, {*graded, *to_come}, ClassList(people), is_whole=not slips)
    rules = reader.rules(settings)
    if slips or reader.slips:
        raise Slips(slips + reader.slips, lines)
    return rules


class _Reader:
    def __init__(
        self, graded: Mapping[str, Lesson], known: set[str], people: ClassList, is_whole: bool
    ) -> None:
        self._graded, self._known, self._people, self._is_whole = graded, known, people, is_whole
        self._sections: dict[tuple[str, Any], _Section] = defaultdict(dict)
        self._headings: dict[Keys, tuple[str, Any] | None] = {}
        self._zone: tzinfo = UTC
        self.slips: list[Slip] = []

    def rules(self, settings: list[Setting]) -> Rules:
        for setting in sorted(settings, key=lambda each: each.keys != ("time_zone",)):
            with self._at(setting.line):
                self._file(setting)
        top = self._sections[_TOP, None]
        if settings and "format" not in top:
            self._lacks(1, f"Begin the file with the line format = {values.FORMAT}.")
        lessons: dict[str, LessonRule] = {}
        students: dict[tuple[str, str], _Section] = defaultdict(dict)
        for (place, label), section in self._sections.items():
            if place == _LESSON:
                lessons[label] = self._lesson(label, section)
            elif place == _STUDENT:
                self._student(label, section, students)
        drop, late = _values(top).get("drop_lowest", 0), self._late(self._sections[_LATE, None])
        own = {whose: _values(section) for whose, section in students.items()}
        return Rules(self._zone, drop, late, lessons, own)

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except BadValue as error:
            self.slips.append(Slip(line, str(error)))

    def _lacks(self, line: int, mend: str) -> None:
        if self._is_whole:  # Otherwise it may be on a line that could not be read.
            self.slips.append(Slip(line, mend))

    def _file(self, setting: Setting) -> None:
        """Read the setting's value, and put it in its section."""
        keys = setting.keys
        is_top = len(keys) == 1 and setting.value != {} and keys[0] != "late"
        depth = 0 if is_top else 2 if keys[0] in ("lesson", "student") else 1
        if keys[0] == "student" and len(keys) > 1 and isinstance(keys[1], str):
            depth = 1  # [student], with one bracket
        if keys[:depth] not in self._headings:
            self._headings[keys[:depth]] = None  # A wrong heading is told once.
            self._headings[keys[:depth]] = self._heading(keys[:depth])
        if not (heading := self._headings[keys[:depth]]):
            return
        section, name = self._sections[heading], ".".join(map(str, keys[depth:]))
        if setting.value == {} and name in ("", "points"):
            return
        read = self._reader_of(name, heading[0])
        if name in section:
            raise BadValue(
                f"{name} is already set on line {section[name].line}. Remove one, or put this "
                "under a heading of its own."
            )
        section[name] = Setting(keys, None, setting.line)
        value = read(setting.value, self._zone) if read is values.moment else read(setting.value)
        section[name] = Setting(keys, value, setting.line)
        if name == "time_zone":
            self._zone = value
        elif isinstance(value, datetime) and "time_zone" not in self._sections[_TOP, None]:
            self._lacks(setting.line, 'Say whose clocks, at the top: time_zone = "Europe/Paris".')

    def _heading(self, keys: Keys) -> tuple[str, Any]:
        match keys:
            case ():
                return _TOP, None
            case ("late",):
                return _LATE, None
            case ("lesson", str(given)):
                return _LESSON, lesson_named(given, self._known)
            case ("student", int(line)):
                return _STUDENT, line
        raise BadValue(
            "The headings are [late], [lesson.NAME] as in [lesson.02], and [[student]] with two "
            "brackets and the name on the next line."
        )

    def _reader_of(self, name: str, place: str) -> Callable[..., Any]:
        if place == _LESSON and name == "points":
            raise BadValue('Give each exercise its points, as in points = { "2.7" = 4 }.')
        known = _SETTINGS[place]
        if read := known.get("points" if name.startswith("points.") else name):
            return read
        self._is_whole = False
        homes = [home for home, names in _SETTINGS.items() if name.partition(".")[0] in names]
        if homes and place not in homes:
            raise BadValue(f"{name} belongs {' or '.join(homes)}. Is a # left on the heading?")
        raise BadValue(
            f'There is no setting "{name}".{nearest(name, known)} '
            f"The settings {place} are: {', '.join(known)}."
        )

    def _late(self, section: _Section) -> LateRule | None:
        given = _values(section)
        for name, example in (("penalty", "10%"), ("per", "day")):
            if section and name not in section:
                line = min(setting.line for setting in section.values())
                self._lacks(line, f'[late] needs a line such as {name} = "{example}".')
        return LateRule(**given) if {"penalty", "per"} <= given.keys() else None

    def _lesson(self, name: str, section: _Section) -> LessonRule:
        given = _values(section)
        plain = {key: given[key] for key in ("due", "weight", "never_drop") if key in given}
        if not (lesson := self._graded.get(name)):
            return LessonRule(**plain)
        void, points = set(), {}
        for exercise in given.get("void", ()):
            with self._at(section["void"].line):
                void.add(exercise_named(exercise, lesson))
        for key in (key for key in given if key.startswith("points.")):
            with self._at(section[key].line):
                exercise = exercise_named(key.removeprefix("points."), lesson)
                if exercise in void or exercise in points:
                    raise BadValue(f"{exercise} is void, or has its points already. Remove one.")
                if not lesson.tasks[exercise].points:
                    raise BadValue(
                        f"{exercise} has no points to scale. Give it some in the master."
                    )
                points[exercise] = given[key]
        if void and not any(task.points for task in lesson.tasks.values() if task.id not in void):
            mend = "No points are left. To leave out the whole lesson, write weight = 0."
            self.slips.append(Slip(section["void"].line, mend))
        return LessonRule(**plain, void=frozenset(void), points=points)

    def _student(self, line: int, section: _Section, into: dict[tuple[str, str], _Section]) -> None:
        given, students, lessons = _values(section), [], []
        for key, find in (("name", self._people.named), ("student", self._people.exactly)):
            if key in given:
                with self._at(section[key].line):
                    students.append(find(given[key]))
        for each in given.get("lesson", ()):
            with self._at(section["lesson"].line):
                lessons.append(lesson_named(each, self._known))
        said = {key: s for key, s in section.items() if key not in ("name", "student", "lesson")}
        if len(section.keys() & {"name", "student"}) != 1:
            self._lacks(line, 'Say who, once, under each [[student]]: name = "Ada Lovelace".')
        if not said:
            self._lacks(line, 'Say what this student gets, as in extension = "2 days".')
        if given.get("lesson") == []:
            self._lacks(section["lesson"].line, "Name a lesson, or remove the line to mean all.")
        if "lesson" not in section:
            lessons = [EVERY_LESSON]
            for key in said.keys() & _OF_ONE_LESSON:
                self._lacks(said[key].line, f'{key} is for one lesson. Add lesson = "02" above.')
        for whose in {(student, lesson) for student in students for lesson in lessons}:
            for key, setting in said.items():
                first = into[whose].setdefault(_FIELDS.get(key, key), setting)
                if first is not setting:
                    mend = f"Line {first.line} already settles this for {whose[0]}. Keep one."
                    self.slips.append(Slip(setting.line, mend))


def _values(section: _Section) -> dict[str, Any]:
    return {name: setting.value for name, setting in section.items() if setting.value is not None}
