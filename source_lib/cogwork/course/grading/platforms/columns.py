"""Which of a gradebook's assignments is a lesson's. In doubt, the instructor is asked."""

import re

from cogwork.course.errors import CourseError
from cogwork.course.grading.platforms.matching import folded
from cogwork.course.grading.platforms.sheets import Line, Sheet

_NOT_A_LESSON = re.compile(
    r"\b(quiz|exam|midterm|test|survey|discussion|project|attendance)(?:s|zes|ination)?\b"
)


def assignment_column(
    sheet: Sheet, header: Line, heading: re.Pattern[str], lesson: str, asked: str | None
) -> tuple[int, re.Match[str]]:
    """A column and its heading's parts. `heading` fits any assignment's, and has its `title`."""
    found = {i: match for i, text in enumerate(header.texts) if (match := heading.fullmatch(text))}
    if asked is None:
        columns = _lesson_columns if re.match(r"\d\d_", lesson) else _set_columns
        fits = columns({i: folded(match["title"]) for i, match in found.items()}, lesson)
    else:
        wanted = " ".join(folded(asked).split())
        fits = [
            i
            for i, match in found.items()
            if wanted in (folded(match[0]), folded(match["title"]), match.groupdict().get("id"))
        ]
    if len(fits) == 1:
        return fits[0], found[fits[0]]
    choices = ", ".join(f'"{header.at(i)}"' for i in fits or found)
    mend = (
        f"Name one with --column: {choices}."
        if choices
        else "Add the assignment, graded in points, and download the sheet again."
    )
    count = f"{len(fits)} columns that fit" if fits else "no column that is surely for"
    raise CourseError(f'{sheet.path} has {count} "{asked or lesson}". {mend}')


def _set_columns(titles: dict[int, str], name: str) -> list[int]:
    """The titles that are a problem set's name, or else those that hold it.

    >>> _set_columns({0: "hw 1", 1: "hw 10"}, "hw1"), _set_columns({0: "midterm exam"}, "Midterm")
    ([0], [0])
    """
    wanted = f" {_words(name)} "
    holding = [i for i, title in titles.items() if wanted in f" {_words(title)} "]
    return [i for i in holding if _words(titles[i]) == _words(name)] or holding


def _lesson_columns(titles: dict[int, str], lesson: str) -> list[int]:
    """The titles that may be a lesson's. One alone is returned only if it surely is."""
    digits, _, name = _words(lesson).partition(" ")
    numbered = re.compile(rf"(?<![\d./])0*{digits}(?![./]?\d)")
    named = re.compile(r"\b" + r".*\b".join(map(re.escape, name.split())))
    words = {i: _words(title) for i, title in titles.items()}
    by_number = {i for i, title in titles.items() if numbered.search(title)}
    by_name = {i for i in titles if name and named.search(words[i])}
    as_lesson = {i for i in by_number if f" lesson {digits} " in f" {words[i]} "}
    other_kind = {i for i in titles if any(k not in name for k in _NOT_A_LESSON.findall(words[i]))}

    alike = {i for i in as_lesson if any(w in name.split() for w in words[i].split() if w[3:])}
    if both := ((by_number & by_name) or alike) - other_kind:
        return sorted(both)
    fits = (by_number - other_kind) | by_name | as_lesson
    # "Homework 5" will do, but not beside "Lesson 4", nor with a subject of its own.
    has_lessons = any(re.search(r"\blesson \d", text) for text in words.values())
    bare = {i for i in by_number if not has_lessons and len(words[i].split()) <= 2}
    unnumbered = {i for i in by_name if not re.search(r"\d", titles[i])}
    sure = (as_lesson | bare | unnumbered) - other_kind
    return sorted(fits) if len(fits) > 1 or fits <= sure else []


def _words(text: str) -> str:
    return " ".join(word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", folded(text)))
