"""One mention of a student, on a list or on a piece of work, and what it says of who they are."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from cogwork.course.grading.model import Person
from cogwork.course.grading.people.told import Handle
from cogwork.course.grading.platforms.matching import folded, spellings

_WORD = re.compile(r"[^\W_]+")
_CODE_PAGES = ("cp1252", "cp850")  # in which sheets and zips are read, if not in UTF-8


@dataclass(frozen=True, eq=False)
class Sighting:
    """`kind` is "work", or the kind of list. Work is stored under its `key`.

    `place` is the number of a list's row, or the `first_run` of work.
    """

    person: Person
    lesson: str
    kind: str
    place: int = 0
    key: str = ""
    group: str = ""

    @cached_property
    def is_anonymous(self) -> bool:
        person = self.person
        if person.platform != "moodle":
            return person.platform_id.startswith("anon_")
        # A worksheet has "Participant 7" in the site's language, but work may be Team 7's.
        is_numbered = self.kind != "work" and person.name.endswith(f" {person.platform_id}")
        return is_numbered or bool(re.fullmatch(r"Participant( \d+)?", person.name))

    @cached_property
    def has_lasting_id(self) -> bool:
        """Moodle's ids, and anonymous ones, change from one assignment to the next."""
        person = self.person
        return bool(person.platform_id) and person.platform != "moodle" and not self.is_anonymous

    @cached_property
    def label(self) -> str:
        return self.person.student

    @cached_property
    def handle(self) -> Handle:
        """What a decision holds on to, through any regrading and any later list."""
        person = self.person
        if self.has_lasting_id:
            return "", f"{person.platform} id/{person.platform_id}"
        kind = "work" if self.kind == "work" else "list"
        return self.lesson if person.platform_id else "", f"{kind}/{self.label}"

    @cached_property
    def name(self) -> str:
        return "" if self.is_anonymous else self.person.name

    @cached_property
    def is_label(self) -> bool:
        """Whether the name is a folder's, or a line of a bare list, and so may be an id."""
        return self.person.name in (self.person.student, self.person.platform_id)

    @cached_property
    def ids(self) -> list[str]:
        """Logins, numbers and addresses, without the platform's own id."""
        person = self.person
        is_own = person.platform_id if person.platform_id.isdigit() else None
        is_bare = self.kind != "work" and person.ids == (person.name,)
        return [] if is_bare else [id.casefold() for id in person.ids if id != is_own]


def names_agree(one: str, other: str) -> bool:
    """Whether two names could be one person's, however a platform has spelt them.

    >>> [names_agree(name, "Müller, Zoë") for name in ("mullerzoe", "mllerzo", "Équipe A")]
    [True, True, False]
    """
    if one == other or _is_illegible(one) or _is_illegible(other):
        return True
    return _overlap(folded(one), folded(other)) or _overlap(_ascii(one), _ascii(other))


def _overlap(one: str, other: str) -> bool:
    words, others = (set(_WORD.findall(name)) for name in (one, other))
    return (
        bool({*spellings(one)} & {*spellings(other)})
        or any(len(word) > 1 for word in words & others)
        or any(len(word) > 2 and word in "".join(_WORD.findall(other)) for word in words)
        or any(len(word) > 2 and word in "".join(_WORD.findall(one)) for word in others)
    )


def _ascii(name: str) -> str:
    return name.encode("ascii", "ignore").decode().lower()


def _is_illegible(name: str) -> bool:
    """Another script that was read in a Western code page, or saved as question marks.

    >>> [_is_illegible(name) for name in ("Èâàí", "?? ?", "Иван", "Zoë")]
    [True, True, False, False]
    """
    is_western = any(name.encode(page, "replace").decode(page) == name for page in _CODE_PAGES)
    return is_western and 2 * len(re.findall("[A-Za-z0-9]", name)) <= len(name.replace(" ", ""))


def _platform_id(seen: Sighting) -> Iterable[object]:
    if seen.person.platform_id:
        yield seen.person.platform, seen.handle[0], seen.person.platform_id


def _ids(seen: Sighting) -> Iterable[object]:
    return seen.ids


def _same_label(seen: Sighting) -> Iterable[object]:
    return [] if seen.person.platform_id else [seen.label]


def _any_id(seen: Sighting) -> Iterable[object]:
    """A folder may be named by any kind of id, and a spreadsheet drops leading zeros."""
    ids = [*seen.ids, *(id.partition("@")[0] for id in seen.ids)]
    ids += [seen.person.platform_id] if seen.has_lasting_id else []
    ids += [seen.name] if seen.is_label else []
    return [id.lstrip("0") if id.isdigit() else id.casefold() for id in ids]


def _name_as_written(seen: Sighting) -> Iterable[object]:
    return [seen.name]


def _name(seen: Sighting) -> Iterable[str]:
    return [] if re.search(r"\d", seen.name) else spellings(seen.name)


def _name_without_accents(seen: Sighting) -> Iterable[object]:
    return map(folded, _name(seen))


@dataclass(frozen=True)
class Clue:
    """Sightings with a value in common are one student, unless something tells against it.

    A clue that `is_sure` outweighs differing addresses. One that `needs_name` holds only between
    names that agree, since a group's number or another system's may be the same by chance.
    """

    values: Callable[[Sighting], Iterable[object]]
    is_sure: bool = False
    needs_name: bool = False


# The surest first.
CLUES = (
    Clue(lambda seen: _platform_id(seen) if seen.has_lasting_id else (), is_sure=True),
    Clue(_platform_id, is_sure=True, needs_name=True),
    Clue(_ids, is_sure=True),
    Clue(_same_label),
    Clue(_any_id, needs_name=True),
    Clue(_name_as_written),
    Clue(_name),
    Clue(_name_without_accents),
)
