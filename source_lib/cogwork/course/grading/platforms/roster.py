"""Who is in the class, from a list of names, a table, or a platform's sheet."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Person, Record
from cogwork.course.grading.platforms.interface import Listing, platform_listing
from cogwork.course.grading.platforms.matching import StudentRow, candidates, folded, label
from cogwork.course.grading.platforms.sheets import Line, Sheet, read_sheet

# Headings, in lower case and without accents, spaces or punctuation.
_HEADINGS = {
    "first": r"(first|given|fore|preferred)names?|first|vorname|prenom|voornaam"
    r"|fornamn|fornavn|etunimi|imie|krestnijmeno|keresztnev|prenume|имя",
    "last": r"(last|family|sur)names?|last|nachname|familienname|nomdefamille|apellidos?"
    r"|cognome|sobrenome|apelidos?|achternaam|efternamn|e[ft]ternavn|sukunimi|nazwisko|prijmeni"
    r"|priezvisko|vezeteknev|фамилия",
    "name": r"(student|full|display|sortable)?s?names?|students?|nom|nombre|nomcomplet|姓名|氏名"
    r"|nome(completo)?|nombrecompleto|naam|namn|navn|nimi|jmeno|meno|nev|nume",
    "id": r"(student|sis|sisuser|sislogin|user|net|login|canvas)?(id|idnumber)|login|username|user"
    r"|student(number|no)|identifier|matrikel(nummer|nr)|matricule|matricol?a|matricula|学号"
    r"|canvasuserid",
    "email": r"(student)?e?mail(address|adresse)?|courriel|correo(electronico)?"
    r"|indirizzoemail|adressee?mail|emailadres",
    "group": r"(group|team)(name)?|gruppe|groupe|grupp?[oa]?|groep|skupina|ryhma|equip[eo]|группа",
}


@dataclass(frozen=True)
class Roster:
    """A class. Where a name fits several students, none is taken to have handed in."""

    students: tuple[StudentRow, ...]
    notes: tuple[str, ...] = ()

    def absent(self, records: Iterable[Record]) -> list[Person]:
        """Those on the roster who are not known to have handed anything in."""
        present = {listed for fits in self._settled(records).values() for listed in fits}
        return [listed.person for listed in self.students if listed not in present]

    def strangers(self, records: Iterable[Record]) -> list[Person]:
        """Those who handed in, and cannot be placed on the roster."""
        return [person for person, fits in self._settled(records).items() if not fits]

    def doubts(self, records: Iterable[Record]) -> list[str]:
        """Any doubt about how the file was read, then each stranger who fits several rows."""
        records = list(records)
        fits = candidates(self.students, (record.person for record in records))
        return [*self.notes] + [
            f"{label(person)} could be the roster's row "
            f"{' or '.join(str(listed.line.number) for listed in fits[person])}. "
            "Name the submission by the student's id."
            for person in self.strangers(records)
            if fits[person]
        ]

    def _settled(self, records: Iterable[Record]) -> dict[Person, list[StudentRow]]:
        """Each person's rows, or none where it is unclear which of those students handed in."""
        fits = candidates(self.students, (record.person for record in records))
        claims = Counter(map(tuple, fits.values()))
        # When two students of one name have both handed in, which is which does not matter here.
        return {
            person: rows if claims[tuple(rows)] >= len(rows) else []
            for person, rows in fits.items()
        }


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path)
    listing = platform_listing(sheet)
    students = _with_groups(listing) if listing else _table_students(sheet)
    if not students:
        raise CourseError(f"{path} lists no students. Give each a row under the headings.")
    notes = sheet.encoding_notes()
    if not any(listed.person.name for listed in students) and (others := _unread(sheet)):
        notes.append(
            f"{path} has no heading that is known to mean a name, so its students are matched by "
            f"id alone. If {others} holds names, head it name, first name or last name."
        )
    return Roster(students, tuple(notes))


def read_groups(path: Path) -> Roster:
    roster = read_roster(path)
    if not any(listed.group for listed in roster.students):
        raise CourseError(
            f"{path} puts no one in a group. Give each student's in a column headed group, or "
            "give Canvas's export of the group set."
        )
    return roster


def _with_groups(listing: Listing) -> tuple[StudentRow, ...]:
    """An instructor may add a column of groups to any platform's sheet."""
    header = listing.header
    return tuple(replace(s, group=s.group or _group(header, s.line)) for s in listing.students)


def _table_header(sheet: Sheet) -> Line:
    return max(sheet.lines[:20], key=lambda line: sum(bool(_kind(text)) for text in line.texts))


def _unread(sheet: Sheet) -> str:
    return " or ".join(f'"{t:.40}"' for t in _table_header(sheet).texts if t and not _kind(t))


def _group(header: Line, line: Line) -> str:
    return next((line.at(i) for i, text in enumerate(header.texts) if _kind(text) == "group"), "")


def _table_students(sheet: Sheet) -> tuple[StudentRow, ...]:
    header = _table_header(sheet)
    kinds = [_kind(text) for text in header.texts]
    if not set(kinds) - {"", "group"}:
        return _bare_students(sheet, list(sheet.lines))
    below = [ln for ln in sheet.lines if ln.number > header.number and ln.texts != header.texts]
    if len(kinds) == 1:
        return _bare_students(sheet, below)
    sheet.refuse_misfits(header, below)

    def under(line: Line, *wanted: str) -> list[str]:
        return [
            line.at(i) for kind in wanted for i, k in enumerate(kinds) if k == kind and line.at(i)
        ]

    # Canvas's export of a group set has this column, with the id that is in its files' names.
    canvas_ids = [i for i, text in enumerate(header.texts) if _key(text) == "canvasuserid"]
    students = []
    for line in below:
        # Beside "First name", a plain "Name" is the family name.
        is_split = "first" in kinds or "last" in kinds
        last = under(line, "last") if "first" in kinds and "last" in kinds else None
        parts = under(line, "first")[:1] + (last or under(line, "name", "last"))
        names = [" ".join(parts)] if is_split else under(line, "name")
        ids = under(line, "id", "email")
        if not any(names) and not ids:
            raise CourseError(f"{sheet.path}, row {line.number}, has no name or id. Add one.")
        name = names[-1] if names else ""
        person = Person(ids[0] if ids else name, name)
        if canvas_ids and (canvas_id := line.at(canvas_ids[0])):
            ids = [id for id in ids if id != canvas_id]  # The first is one that the student knows.
            ids.append(canvas_id := canvas_id.removesuffix(".0"))  # as pandas may have saved it
            person = Person(f"{name}_{canvas_id}", name, "canvas", canvas_id)
        students.append(StudentRow(person, (*ids, *names[:-1]), line, _group(header, line)))
    return tuple(students)


def _bare_students(sheet: Sheet, lines: list[Line]) -> tuple[StudentRow, ...]:
    """One student a line, where an unquoted `Doe, Jane` is still one name."""
    students = []
    for line in lines:
        cells = [cell for cell, text in zip(line.cells, line.texts, strict=True) if text]
        is_name = len(cells) == 2 and sheet.delimiter == "," and cells[1].startswith(" ")
        name = ", ".join(filter(None, line.texts))
        if len(cells) > 1 and (not is_name or re.search(r"[\d@]", name)):
            raise CourseError(
                f"{sheet.path}, row {line.number}, has several columns ({name}), and no heading "
                "says which is the student. Head them name, id or email."
            )
        students.append(StudentRow(Person(name, name), (name,), line))
    return tuple(students)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", folded(heading))


@lru_cache(maxsize=1024)
def _kind(heading: str) -> str:
    return next(
        (kind for kind, names in _HEADINGS.items() if re.fullmatch(names, _key(heading))), ""
    )
