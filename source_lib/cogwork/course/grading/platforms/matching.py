"""Which row of a sheet a student who handed in could be."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from cogwork.course.grading.model import Person
from cogwork.course.grading.platforms.sheets import Line

# The platform of work whose owner is in question. It fits no row, so it can displace no one's.
UNPLACED = "unplaced"


@dataclass(frozen=True, eq=False)
class StudentRow:
    """A student's row. `ids` are their logins, numbers and addresses.

    `group` is the name of their group, where the sheet has a column for that.
    """

    person: Person
    ids: tuple[str, ...]
    line: Line
    group: str = ""


def candidates(
    students: Iterable[StudentRow], people: Iterable[Person]
) -> dict[Person, list[StudentRow]]:
    """For each person, the rows that share their surest clue; weaker clues are tried in turn."""
    index: dict[tuple[str, str], list[StudentRow]] = defaultdict(list)
    for listed in students:
        ids = [*listed.ids, *(text.partition("@")[0] for text in listed.ids)]
        for clue in set(_clues(listed.person, ids, listed.person.name, any_order=True)):
            index[clue].append(listed)

    def fits(person: Person) -> list[StudentRow]:
        if person.platform == UNPLACED:
            return []
        own = {"": person.student, "moodle": ""}.get(person.platform, person.platform_id)
        ids = [own, *person.ids]
        for clue in _clues(person, ids, person.name or person.student, any_order=False):
            if rows := [row for row in index.get(clue, []) if _may_be(person, row.person)]:
                return rows
        return []

    return {person: fits(person) for person in people}


def label(person: Person) -> str:
    """How a note names someone, so that two students of one name can be told apart."""
    if person.name and person.platform_id:
        return f"{person.name} ({person.platform_id})"
    return person.student


def folded(text: str) -> str:
    """In lower case, without accents.

    >>> folded("Zoë")
    'zoe'
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spellings(name: str) -> list[str]:
    """A name in lower case and without spaces, starting from each of its words in turn.

    >>> spellings("Doe, Jane")
    ['doejane', 'janedoe']
    """
    words = re.findall(r"[^\W_]+", name.casefold())
    return ["".join(words[turn:] + words[:turn]) for turn in range(len(words))]


def _clues(person: Person, ids: list[str], name: str, any_order: bool) -> list[tuple[str, str]]:
    """What a person can be looked up by, as (kind, value), the surest first.

    Names are compared without spaces, as Canvas writes them in a file's name: "doejane".
    """
    names = spellings(name)[: None if any_order else 1]
    clues = [
        (f"{person.platform} id and name", person.platform_id and f"{person.platform_id} {name}"),
        ("canvas id", person.platform_id if person.platform == "canvas" else ""),
        *(("id", text) for text in ids),
        *(("id in any case", text.casefold()) for text in ids),
        # A spreadsheet drops leading zeros.
        *(("number", text.lstrip("0")) for text in ids if text.isdigit()),
        ("name as written", name),
        *(("name", text) for text in names),
        *(("name without accents", folded(text)) for text in names),
        ("moodle id", person.platform_id if person.platform == "moodle" else ""),
    ]
    return [clue for clue in clues if clue[1]]


def _may_be(person: Person, listed: Person) -> bool:
    """Two Canvas ids are two people. Moodle's ids change from one assignment to the next."""
    both_canvas = person.platform == listed.platform == "canvas" and listed.platform_id
    return not both_canvas or person.platform_id == listed.platform_id
