"""Which pieces of work are groups', and who is in each group."""

import re
from collections import defaultdict
from collections.abc import Iterable

from cogwork.course.grading.people.sightings import Sighting
from cogwork.course.grading.platforms.matching import folded

# Of a lesson's lists, the first that has groups counts.
_SUREST_FIRST = ("groups", "sheet", "roster")


class Groups:
    """One lesson's groups. Another lesson's never count, since groups change."""

    def __init__(self, rows: Iterable[Sighting]) -> None:
        lists = defaultdict(list)
        for row in rows:
            lists[row.kind].append(row)
        kind = next((k for k in _SUREST_FIRST if any(row.group for row in lists[k])), "")
        # A roster may list lab groups for work that each does alone.
        self.is_group_work = kind == "groups"
        # Moodle's worksheet has that column only where all work is a group's.
        self._is_moodles = any(r.group and r.person.platform == "moodle" for r in lists["sheet"])
        self.members: dict[str, list[Sighting]] = defaultdict(list)
        for row in lists[kind]:
            if row.group:
                self.members[row.group].append(row)
        self._names = defaultdict(list)
        for group in self.members:
            self._names[_squeezed(group)].append(group)
        self._own = {text for row in lists[kind] for text in (*row.ids, row.name.casefold())}

    def named_by(self, work: Sighting) -> list[str] | None:
        """The groups whose name the work has, or None if it need not be a group's at all.

        Canvas and Moodle both give a group's name to its files.
        """
        name = work.group or work.name
        if work.is_label and name.casefold() in self._own:  # Student 2's folder is not group 2's.
            return None
        if name in self.members:
            return [name]
        is_groups = self._is_moodles and work.person.platform == "moodle"
        return self._names.get(
            _squeezed(name), [] if is_groups and name.casefold() not in self._own else None
        )


def _squeezed(name: str) -> str:
    """Each platform drops or replaces some of a name's punctuation.

    >>> _squeezed("Team_1"), _squeezed("team 1")
    ('team1', 'team1')
    """
    return re.sub(r"[\W_]", "", folded(name)) or name
