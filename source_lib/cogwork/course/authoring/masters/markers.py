"""nbgrader's region markers. A misspelt or misplaced one would hand a solution to students."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from nbformat import NotebookNode

from cogwork.course.authoring.masters.form import role

# The role of the only cells that may hold each of nbgrader's regions.
_REGIONS = {"SOLUTION": "answer", "HIDDEN TESTS": "test", "MARK SCHEME": None}
MARKERS = {f"### {end} {name}": (end, name) for name in _REGIONS for end in ("BEGIN", "END")}
_VERBS = {"BEGIN": "BEGIN", "START": "BEGIN", "END": "END", "STOP": "END"}


def marker_problems(cell: NotebookNode) -> Iterator[str]:
    """What is wrong with the markers in a cell."""
    opened = None
    for line in map(str.strip, cell.source.split("\n")):
        if line not in MARKERS:
            if meant := _marker_meant(line, cell.cell_type):
                yield f"{line!r} is not a marker. Write {meant!r}, alone on its line, or reword it."
                return
            continue
        end, region = MARKERS[line]
        if role(cell) != _REGIONS[region]:
            home = f"{_REGIONS[region]} cell" if _REGIONS[region] else "written answer's rubric"
            yield f"{line!r} does not belong here. Move the region to the exercise's {home}."
            return
        if end == "END" and not opened:
            yield f"{line!r} closes nothing. Put '### BEGIN {region}' above it."
        if end == "BEGIN" and opened:
            break
        opened = region if end == "BEGIN" else None
    if opened:
        yield f"'### BEGIN {opened}' is never closed. Put '### END {opened}' after the region."


def _marker_meant(line: str, cell_type: str) -> str | None:
    """The marker that a line was probably meant to be.

    >>> _marker_meant("# begin hiden test", "code"), _marker_meant("# the solution", "code")
    ('### BEGIN HIDDEN TESTS', None)
    """
    for marker in MARKERS:
        if marker.removeprefix("### ") in line:  # nbgrader acts on this wherever it stands
            return marker
    words = re.findall("[A-Z]+", line.upper())
    is_code = cell_type == "code"
    if len(line) > 60 or (is_code and not line.startswith("#")):
        return None
    letters = "".join(words)
    nearest = max(MARKERS, key=lambda marker: _likeness(letters, marker[4:]))
    region = MARKERS[nearest][1]
    for verb, noun in [(words[0], words[1:]), (words[-1], words[:-1])] if words else []:
        known = max(_VERBS, key=lambda known: _likeness(verb, known))
        is_verb = verb != "AND" and _likeness(verb, known) > 0.65
        if is_verb and _likeness("".join(noun), region) >= 0.75:
            return f"### {_VERBS[known]} {region}"
    # In code, three hashes are kept for markers.
    has_hashes = is_code and line.startswith("###") and bool(words)
    return nearest if has_hashes or _likeness(letters, nearest[4:]) == 1 else None


def _likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b.replace(" ", "")).ratio()
