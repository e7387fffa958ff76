"""What a page's Python needs of a lesson: what to run for each variable, its key and its data."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from cogwork.checks.keys import PRACTICE_FILE, read_key
from cogwork.checks.schema import Bank
from cogwork.course.authoring import masters
from cogwork.course.authoring.handout import lesson_files
from cogwork.course.grading.rebuild.bindings import ANY_NAME, Statement, read_code
from cogwork.course.layout import Course
from cogwork.inpage.dealing import maths
from cogwork.inpage.lesson import END, HTML_FILE, PLAN_FILE, Place, Plan, Step

ZIP_FILE = "lesson.zip"
_NOT_DATA = (".ipynb", ".svg")
_DECLARES_SYMBOLS = re.compile(r"[\w, ()]+= *(?:\w+\.)?(?:symbols|Symbol)\(")
_HOLDS_FUNCTION = re.compile(r"\b(?:def|lambda)\b")
# Such a statement may leave a name as it was, or build on it.
_COMPOUND = re.compile(r"(?:for|while|if|try|with)\b")


@dataclass(frozen=True)
class _Line:
    """A statement of the lesson's text, in the cell of that index."""

    statement: Statement
    cell: int
    is_drawing: bool


def write(course: Course, name: str, site: Path, form_only: bool) -> None:
    """Write the lesson's zip. With `form_only`, nothing in it knows an answer."""
    folder = course.lessons / name
    files = lesson_files(folder, for_credit=form_only)
    files = {path: data for path, data in files.items() if not path.endswith(_NOT_DATA)}
    if form_only:
        files.pop(PRACTICE_FILE, None)
    if PRACTICE_FILE in files:
        bank = cast(Bank, read_key(folder / PRACTICE_FILE))
        files[HTML_FILE] = json.dumps(_html_of(bank)).encode()
    released = nbformat.reads(course.released(name).read_text("utf-8-sig"), as_version=4)
    files[PLAN_FILE] = json.dumps(plan_of(released)).encode()
    target = site / "lessons" / name / ZIP_FILE
    target.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(target, "w") as archive:
        for path, data in sorted(files.items()):
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)


def plan_of(notebook: NotebookNode) -> Plan:
    """The statements of a released lesson's text, and which of them each exercise may need."""
    prompts, lines, places = masters.prompts(notebook), list[_Line](), {}
    for index, cell in enumerate(notebook.cells):
        if masters.role(cell) == "answer":
            places[cell.id] = _place(lines, prompts[cell.id][0].partition(":")[0])
        elif (
            cell.cell_type == "code" and masters.role(cell) != "test" and not masters.is_aside(cell)
        ):
            is_drawing = bool(masters.DRAWING_TAGS & set(cell.metadata.get("tags", ())))
            lines += [_Line(one, index, is_drawing) for one in _statements(cell.source)]
    places[END] = _place(lines, "")
    steps: list[Step] = [
        {"source": one.text, "sets": sorted(one.sets | one.alters)}
        for one in (line.statement for line in lines)
    ]
    return {"steps": steps, "places": places}


def _statements(source: str) -> Iterator[Statement]:
    """Those that give a name its value. Statements that share a line are taken as one."""
    by_line: dict[int, list[Statement]] = {}
    for statement in read_code(source).statements:
        by_line.setdefault(statement.lines.start, []).append(statement)
    for same in by_line.values():
        fields: dict[str, Any] = {
            field: frozenset().union(*(getattr(one, field) for one in same))
            for field in ("sets", "reads", "alters", "reads_at_once")
        }
        if fields["sets"] or fields["alters"]:
            yield Statement(same[-1].text, same[-1].lines, **fields)


def _place(lines: list[_Line], title: str) -> Place:
    names = sorted({name for line in lines for name in line.statement.sets})
    making = {name: _making(lines, name) for name in names}
    symbols = [n for n in names if _DECLARES_SYMBOLS.match(lines[making[n][-1]].statement.text)]
    return {"title": title, "above": len(lines), "names": making, "symbols": symbols}


def _making(lines: list[_Line], name: str) -> list[int]:
    """The indices of the lines that it takes to give `name` the value that it has below them."""
    end, kept, seen = len(lines), set[int](), set()
    # A function reads its variables when it is called. So with each name goes the line at which
    # it is looked up, and a line at which its value may be called.
    waiting = [(name, end, end)]
    while waiting:
        if (wanted := waiting.pop()) in seen:
            continue
        seen.add(wanted)
        name, at, called_at = wanted
        for index in _givers(lines, name, at):
            kept.add(index)
            statement = lines[index].statement
            now = statement.reads_at_once | statement.alters
            now |= statement.sets if _COMPOUND.match(statement.text) else set()
            waiting += [(read, index, call) for read in now for call in (index, called_at)]
            if _HOLDS_FUNCTION.search(statement.text):
                waiting += [(read, called_at, called_at) for read in statement.reads]
    return sorted(kept)


def _givers(lines: list[_Line], name: str, at: int) -> list[int]:
    """The last line above `at` that sets `name`, and those since that change it.

    Another cell that draws counts only if nothing else sets the name: it may not run in a page.
    """
    cell = lines[at].cell if at < len(lines) else None
    above = range(at - 1, -1, -1)
    plain = [index for index in above if not lines[index].is_drawing or lines[index].cell == cell]
    found = []
    for index in plain if any(name in lines[i].statement.sets for i in plain) else above:
        statement = lines[index].statement
        if name in statement.sets or name in statement.alters or ANY_NAME in statement.sets:
            found.append(index)
        if name in statement.sets:
            break
    return found


def _html_of(bank: Bank) -> dict[str, str]:
    """The bank's Markdown as HTML, since a page has nothing to turn the one into the other."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False)
    for rule, is_block in {
        "math_inline": False,
        "math_inline_double": True,
        "math_block": True,
    }.items():
        parser.add_render_rule(
            rule, lambda _, tokens, at, *__, block=is_block: maths(tokens[at].content, block)
        )
    problems = [posed for draws in bank["families"].values() for posed in draws]
    texts = {posed["prompt"] for posed in problems}
    texts |= {said for posed in problems for said, _ in posed["solution"]}
    return {text: parser.render(text) for text in sorted(texts)}
