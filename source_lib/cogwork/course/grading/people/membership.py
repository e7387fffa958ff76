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
        self.members: dict[str, list[Sighting]] = defaultdict(list)
        for row in lists[kind]:
            if row.group:
                self.members[row.group].append(row)
        self._names = defaultdict(list)
        for group in self.members:
            self._names[_squeezed(group)].append(group)
        self._own = {text for row in lists[kind] for text in (*row.ids, row.name.casefold())}

    def named_by(self, work: Sighting) -> list[str]:
        """The groups whose name the work has. Canvas and Moodle both name a group's files so."""
        name = work.group or work.name
        if work.is_label and name.casefold() in self._own:  # Student 2's folder is not group 2's.
            return []
        return [name] if name in self.members else self._names.get(_squeezed(name), [])


def _squeezed(name: str) -> str:
    """Each platform drops or replaces some of a name's punctuation.

    >>> _squeezed("Team_1"), _squeezed("team 1")
    ('team1', 'team1')
    """
    return re.sub(r"[\W_]", "", folded(name)) or name
