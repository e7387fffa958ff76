"""Gather sightings into students, by the surest clue first, and never by a guess between two."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from cogwork.course.grading.people.sightings import CLUES, Clue, Sighting, names_agree
from cogwork.course.grading.people.told import Decisions

_MOST_ASKED = 10

# Things of which a student has one, each with the values that were seen for it.
Traits = dict[tuple[str, ...], set[object]]


@dataclass(eq=False)
class Student:
    """`could_be` has those whom they may also be, where that cannot be told."""

    sightings: list[Sighting]
    could_be: list["Student"] = field(default_factory=list)

    @property
    def work(self) -> list[Sighting]:
        return [seen for seen in self.sightings if seen.kind == "work"]


def join(sightings: Sequence[Sighting], decided: Decisions) -> list[Student]:
    """The students in the order in which they were first seen, each with sightings in order."""
    students = [Student([seen]) for seen in sightings]
    merges = defaultdict(list)
    for number, handles in enumerate(decided.merged, 1):
        for handle in handles:
            merges[handle].append(number)

    def is_separate(student: Student) -> bool:
        return any(seen.handle in decided.separate for seen in student.sightings)

    students = [_united(linked) for linked in _linked(students, lambda s: merges.get(s.handle, ()))]
    unsettled: list[list[Sighting]] = []
    for clue in CLUES:
        joined = []
        for linked in _linked(students, clue.values):
            if len(linked) == 1 or _are_one(linked, clue, is_separate):
                joined.append(_united(linked))
                continue
            joined += linked
            if not clue.needs_name or _agree(linked):
                unsettled.append([each.sightings[0] for each in linked if not is_separate(each)])
        students = joined

    order = {seen: index for index, seen in enumerate(sightings)}
    for student in students:
        student.sightings.sort(key=order.__getitem__)
    owner = {seen: student for student in students for seen in student.sightings}
    for alike in unsettled:
        _ask(sorted({owner[seen] for seen in alike}, key=lambda s: order[s.sightings[0]]))
    return sorted(students, key=lambda student: order[student.sightings[0]])


def _linked(
    students: Sequence[Student], values: Callable[[Sighting], Iterable[object]]
) -> Iterator[list[Student]]:
    """The sets of students who share a value, directly or through one another."""
    own = {s: {v for seen in s.sightings for v in values(seen) if v} for s in students}
    holders = defaultdict(list)
    for student in students:
        for value in own[student]:
            holders[value].append(student)
    for student in students:
        linked, waiting = [], [student]
        while waiting:
            if (found := waiting.pop()) in own:
                linked.append(found)
                waiting += [other for value in own.pop(found) for other in holders.pop(value, ())]
        if linked:
            yield linked


def _united(students: list[Student]) -> Student:
    return Student([seen for student in students for seen in student.sightings])


def _are_one(linked: list[Student], clue: Clue, is_separate: Callable[[Student], bool]) -> bool:
    if _clash(linked, _places) or (clue.needs_name and not _agree(linked)):
        return False
    if clue.is_sure:
        return True
    labels = {student.sightings[0].handle for student in linked}
    return not _clash(linked, _details) and (len(labels) == 1 or not any(map(is_separate, linked)))


def _agree(students: Iterable[Student]) -> bool:
    names = [{s.name for s in each.sightings if s.name and not s.is_label} for each in students]
    first, *others = [*filter(None, names)] or [set()]
    return all(any(names_agree(a, b) for a in first for b in other) for other in others)


def _clash(students: Iterable[Student], traits: Callable[[Sighting], Traits]) -> bool:
    """Whether they differ in something of which one student has only one."""
    shared: Traits = {}
    for student in students:
        own: Traits = defaultdict(set)
        for seen in student.sightings:
            for trait, values in traits(seen).items():
                own[trait] |= values
        for trait, values in own.items():
            shared[trait] = shared.get(trait, values) & values
            if not shared[trait]:
                return True
    return False


def _places(seen: Sighting, run: int | None = None) -> Traits:
    """A student has one id on a platform, one row of a list and one name in a download."""
    person = seen.person
    if seen.kind == "work":
        traits: Traits = {("work", seen.lesson, person.platform, str(run)): {person.student}}
    else:  # One who is in two sections has two rows that are just alike.
        row = (person.student, *seen.ids) if seen.ids or person.platform_id else seen.place
        traits = {(seen.kind, seen.lesson): {row}}
    return traits | ({("id", person.platform): {person.platform_id}} if seen.has_lasting_id else {})


def _details(seen: Sighting) -> Traits:
    """What is seldom different for one student, and so outweighs a name."""
    traits: Traits = defaultdict(set)
    for id in seen.ids:
        if "@" in id:
            traits["address at", id.partition("@")[2]].add(id)
        elif id.isdigit():
            traits["number",].add(id.lstrip("0"))
    if seen.person.platform == "moodle" and seen.kind == "work" and seen.name:
        traits["name on Moodle",].add(seen.name)  # Li Wang is not Wang Li.
    elif seen.person.platform and seen.kind == "work" and not seen.person.platform_id:
        traits["known on", seen.person.platform].add(seen.label)  # It holds a number or address.
    return traits


def _ask(alike: Collection[Student]) -> None:
    """Of two who may be one, the question is put about the one of whom less is known."""

    def is_vague(student: Student) -> bool:
        return not any(seen.kind != "work" or seen.has_lasting_id for seen in student.sightings)

    ranked = sorted(alike, key=is_vague)
    for index, student in enumerate(ranked):
        for other in ranked[: min(index, _MOST_ASKED)]:
            # Two names in one download are two students. In two downloads, they may be one.
            is_another = _clash([student, other], lambda seen: _places(seen, seen.place))
            if not is_another and other not in student.could_be:
                student.could_be.append(other)
