"""The class, worked out from all that the gradebook holds.

Results stay stored as they were handed in, and only the exports put them together. So a list that
comes later, or a decision that is taken back, loses nothing.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count
from weakref import WeakKeyDictionary

from cogwork.course.grading.model import Person
from cogwork.course.grading.people import told
from cogwork.course.grading.people.joining import Student, join
from cogwork.course.grading.people.membership import Groups
from cogwork.course.grading.people.sightings import Sighting, names_agree
from cogwork.course.grading.record.entry import Result
from cogwork.course.grading.record.gradebook import Book, StoredSheet


@dataclass(frozen=True)
class Share:
    """Work that counts for a student, under the `label` by which they were then known."""

    work: Sighting
    label: str
    group: str = ""
    is_own: bool = True


class Roll:
    """`students` and `removed` are by the `student` that their records have.

    `arriving` are results yet to be stored, and `sheets` stand in for lessons' stored sheets.
    """

    def __init__(
        self,
        book: Book,
        arriving: Iterable[tuple[str, Result]] = (),
        sheets: Mapping[str, StoredSheet] | None = None,
    ) -> None:
        self.decided = told.decisions(book)
        stored = {name: book.sheet(name) for name in book.lesson_names()}
        rows: dict[str, list[Sighting]] = defaultdict(list)
        for each in told.class_lists(book, {**stored, **(sheets or {})}):
            rows[each.lesson] += (
                Sighting(person, each.lesson, each.kind, number, group=group)
                for number, (person, group) in enumerate(each.rows)
            )
        self.groups = defaultdict(lambda: Groups(()), {n: Groups(r) for n, r in rows.items()})
        self.work = [*_work(chain(book.results(), arriving))]
        counted = [w for w in self.work if (w.lesson, w.label) not in self.decided.set_aside]
        named = {w: g for w in counted if (g := self.groups[w.lesson].named_by(w)) is not None}
        listed = [row for lesson in sorted(rows) for row in rows[lesson]]
        everyone = join([*listed, *(w for w in counted if w not in named)], self.decided)
        self.owner = {seen: student for student in everyone for seen in student.sightings}

        self.shares: dict[Student, list[Share]] = defaultdict(list)
        self._share_out(counted, named, everyone)
        self.keys = self._keyed(everyone, {work: index for index, work in enumerate(counted)})
        self.students: dict[str, Student] = {}
        self.removed: dict[str, Student] = {}
        for student, key in self.keys.items():
            is_removed = any(seen.handle in self.decided.removed for seen in student.sightings)
            (self.removed if is_removed else self.students)[key] = student

    def person(self, student: Student) -> Person:
        """With their fullest name, and their id on the platform that they last used."""
        seen = [*(s for s in student.sightings if s.kind != "work"), *student.work[::-1]]
        named = [each for each in seen if each.name and not each.is_label]
        # A file's name is not misread as a roster's may be, but Canvas's runs the words together.
        named.sort(key=lambda each: each.kind != "work" or " " not in each.name)
        name = (named or seen)[0].person.name
        on = next((s.person for s in student.sightings[::-1] if s.person.platform), Person(""))
        ids = {id: None for each in seen for id in each.person.ids if id.casefold() in each.ids}
        return Person(self.keys[student], name, on.platform, on.platform_id, (*ids,))

    def _share_out(
        self, work: list[Sighting], named: Mapping[Sighting, list[str]], everyone: list[Student]
    ) -> None:
        by_id = {seen.handle: one for seen, one in self.owner.items() if seen.has_lasting_id}
        for each in work:
            if each not in named:
                self.shares[self.owner[each]].append(Share(each, each.label, each.group))
                continue
            # Canvas gives one member's id too. Another set's groups may have the same names.
            sender, members = by_id.get(each.handle), self.groups[each.lesson].members
            fits = [
                g for g in named[each] if not sender or sender in map(self.owner.get, members[g])
            ]
            if len(fits) == 1:
                self._share_with(members[fits[0]], each)
                continue
            if not sender:
                everyone.append(sender := Student([each]))
            self.owner[each] = sender
            self.shares[sender].append(Share(each, each.label, each.group or each.name))
        for lesson, groups in self.groups.items():
            for rows in groups.members.values() if groups.is_group_work else ():
                self._share_within(rows, lesson)

    def _share_within(self, members: list[Sighting], lesson: str) -> None:
        """Work under one member's own name counts for those of the others who have none."""
        done = {
            row: [share for share in self.shares[self.owner[row]] if share.work.lesson == lesson]
            for row in members
        }
        others = [row for row in members if not done[row]]
        for row in members:
            shares = self.shares[self.owner[row]]
            for share in done[row]:
                is_theirs = share.work.is_label or names_agree(share.work.name, row.name)
                if share.is_own and is_theirs and not share.group:
                    shares[shares.index(share)] = replace(share, group=row.group, is_own=False)
                    self._share_with(others, share.work)

    def _share_with(self, members: Iterable[Sighting], work: Sighting) -> None:
        for student, row in {self.owner[row]: row for row in members}.items():
            self.shares[student].append(Share(work, row.label, row.group, is_own=False))

    def _keyed(self, everyone: list[Student], order: Mapping[Sighting, int]) -> dict[Student, str]:
        """A student keeps the name of their first work, or has their row's until then."""
        for shares in self.shares.values():
            shares.sort(key=lambda share: order[share.work])
        firsts = {one: shares[0] for one, shares in self.shares.items() if shares}
        labels = {
            one: firsts[one].label for one in sorted(firsts, key=lambda s: order[firsts[s].work])
        }
        labels |= {one: one.sightings[0].label for one in everyone if one not in labels}
        taken: dict[str, Student] = {}
        for student, label in labels.items():
            taken[unused(label, taken)] = student
        return {student: key for key, student in taken.items()}


_KEPT: WeakKeyDictionary[Book, tuple[int, Roll]] = WeakKeyDictionary()


def roll_of(book: Book) -> Roll:
    """An export asks for it with every lesson, so it is kept until the book changes."""
    if book not in _KEPT or _KEPT[book][0] != book.changes:
        _KEPT[book] = book.changes, Roll(book)
    return _KEPT[book][1]


def unused(label: str, taken: Container[str]) -> str:
    """
    >>> unused("Sam Lee", {"Sam Lee"})
    'Sam Lee (2)'
    """
    names = chain([label], (f"{label} ({number})" for number in count(2)))
    return next(name for name in names if name not in taken)


def _work(results: Iterable[tuple[str, Result]]) -> Iterator[Sighting]:
    for lesson, result in results:
        delivery = result.delivery
        people = (result.person, *delivery.partners)
        # With its members known, a group is no more than work that each of them handed in.
        group = "" if delivery.partners else delivery.group
        for person in people:
            yield Sighting(person, lesson, "work", result.first_run, result.key, group)
