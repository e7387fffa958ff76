"""The form of a master notebook, and every way in which one can be unfit to release."""

import json
import re
import symtable
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from cogwork.checks.keys import KEY_FILE
from cogwork.course.errors import CourseError
from cogwork.course.files import PICTURES, course_files

EXERCISES_FILE = "exercises.py"

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# The role of the only cells that may hold each of nbgrader's regions.
_REGIONS = {"SOLUTION": "answer", "HIDDEN TESTS": "test", "MARK SCHEME": None}
_MARKERS = {f"### {end} {name}": (end, name) for name in _REGIONS for end in ("BEGIN", "END")}
_VERBS = {"BEGIN": "BEGIN", "START": "BEGIN", "END": "END", "STOP": "END"}
_UNSEEN_CALL = re.compile(r'^check\("[^"]*", unseen="([^"]*)"\)(?:  # fmt: skip)?$', re.MULTILINE)

_HEADING = re.compile(r"^#+\s*Exercise\s+(\S.*?)\s*$", re.MULTILINE)
_MUTING_TAG = re.compile(r"nbval[-_].*|skip-execution|raises-exception")
_MUTING_COMMENT = re.compile(r"#\s*(NBVAL_\w+|PYTEST_VALIDATE_IGNORE_OUTPUT)")
PICTURES_AND_DATA = {*PICTURES, ".csv", ".npz", ".urdf", ".stl"}

_MOVING_TAGS = {"slider", "animation"}
# The tags of cells that only draw, on which no answer depends.
DRAWING_TAGS = {"figure", *_MOVING_TAGS}


def role(cell: NotebookNode) -> str:
    """What a cell is to nbgrader: "answer", "written", "test", "given" (locked) or "text"."""
    marks = cell.metadata.get("nbgrader", {})
    if marks.get("solution"):
        return "answer" if cell.cell_type == "code" else "written"
    if marks.get("grade"):
        return "test"
    return "given" if marks.get("locked") else "text"


def is_answer(cell: NotebookNode) -> bool:
    """Whether the student fills the cell in, with code or with words."""
    return role(cell) in ("answer", "written")


def lesson_title(notebook: NotebookNode) -> str:
    """The heading on the notebook's first line."""
    return notebook.cells[0].source.partition("\n")[0].lstrip("# ")


def prompts(notebook: NotebookNode) -> dict[str, tuple[str, str]]:
    """Each exercise's title, such as "2.3: The other way", and the Markdown under that heading."""
    found, prompt = {}, ("", "")
    for cell in notebook.cells:
        if is_answer(cell):
            found[cell.id] = (prompt[0] or cell.id, prompt[1])
        elif cell.cell_type == "markdown" and (parts := _HEADING.split(cell.source))[1:]:
            prompt = (parts[-2], parts[-1].strip())
    return found


def check_source(exercise: str, blob: str | None = None) -> str:
    """The whole of an exercise's test cell; `blob` is its encoded unseen cases."""
    lines = ["from cogwork.checks import check", "", f'check("{exercise}")']
    if blob is not None:
        call = f'check("{exercise}", unseen="{blob}")  # fmt: skip'
        lines += ["### BEGIN HIDDEN TESTS", call, "### END HIDDEN TESTS"]
    return "\n".join(lines)


def checklist_source(exercise: str) -> str:
    """The whole of the cell that follows a written answer."""
    return f'from cogwork.checks import checklist\n\nchecklist("{exercise}")'


def unseen_blob(cell: NotebookNode) -> str | None:
    """The encoded unseen cases that a test cell holds, if any."""
    found = _UNSEEN_CALL.search(cell.source)
    return found[1] if found else None


def read_master(path: Path) -> NotebookNode:
    """Read a master, less whatever records the machine and the moment at which it was saved."""
    lesson = path.parent.name
    try:
        # nbformat.read would rename duplicate ids at random before they could be reported.
        notebook = nbformat.v4.to_notebook(json.loads(path.read_text(encoding="utf-8-sig")))
        notebook.update(metadata=_METADATA, nbformat_minor=5)
        for index, cell in enumerate(notebook.cells):
            _tidy(cell, prefix=f"{lesson[:2]}-", index=index)
    except FileNotFoundError:
        raise CourseError(f"{lesson} has no master. Name its notebook {path.name}.") from None
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise CourseError(
            f"{lesson}: {path.name} is not a notebook ({error}). Restore it from version control."
        ) from None
    return notebook


def _tidy(cell: NotebookNode, prefix: str, index: int) -> None:
    # Jupyter gives a new cell a random id, and no way to edit it.
    name = cell.get("id", f"cell-{index}")
    own_name = name if name.startswith(prefix) else (prefix + name)[:64]
    cell.id = own_name if role(cell) == "text" else cell.metadata.nbgrader.get("grade_id", "")
    cell.source = cell.source.replace("\r\n", "\n")
    for key in ("execution", "ExecuteTime", "collapsed", "scrolled", "trusted"):
        cell.metadata.pop(key, None)
    for output in cell.get("outputs", ()):
        output.get("data", {}).pop(_WIDGET_VIEW, None)


def problems(folder: Path, notebook: NotebookNode, exercises: Mapping[str, Any]) -> list[str]:
    """What is wrong with the master in `folder`, given its compiled exercises; outputs aside."""
    found = [*_id_problems(notebook, f"{folder.name[:2]}-")]
    if not found:
        found += [f"{error.message}. Mend the notebook's JSON." for error in _invalid(notebook)]
    for cell in notebook.cells:
        slips = [*_marker_problems(cell)] or [*_content_problems(cell)]
        slips += [*_tag_problems(cell), *_image_problems(cell, folder)]
        found += [f"cell {cell.id}: {slip}" for slip in slips]
    found += [*_exercise_problems(notebook, exercises), *_stray_files(folder, notebook)]
    return [f"{folder.name}, {problem}" for problem in found]


def output_problems(lesson: str, notebook: NotebookNode) -> list[str]:
    """Why the stored outputs cannot serve as the reference values that nbval compares."""
    mend = "Restart the kernel, run all cells, save, and release again."
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    for cell in code:
        where = f"{lesson}, cell {cell.id}"
        if cell.execution_count is None or (role(cell) == "test" and not cell.outputs):
            return [f"{where}: it has no stored output, so nbval would compare nothing. {mend}"]
        if any(out.output_type == "error" or out.get("name") == "stderr" for out in cell.outputs):
            return [f"{where}: its stored output is an error or a warning. Mend that. {mend}"]
    return []


def _invalid(notebook: NotebookNode) -> Iterator[nbformat.ValidationError]:
    return nbformat.validator.iter_validate(notebook, version=4, version_minor=5)


def _id_problems(notebook: NotebookNode, prefix: str) -> Iterator[str]:
    for name, count in Counter(cell.id for cell in notebook.cells).items():
        if count > 1:
            yield f"cell {name}: {count} cells have this id. Delete the copy, or give it its own."
        if not re.fullmatch(rf"{prefix}[\w-]{{1,61}}", name, re.ASCII):
            yield (
                f"cell {name}: an id is {prefix} and then up to 61 letters, digits and hyphens. "
                "Change it in nbgrader's Create Assignment panel."
            )


def _marker_problems(cell: NotebookNode) -> Iterator[str]:
    opened = None
    for line in map(str.strip, cell.source.split("\n")):
        if line not in _MARKERS:
            if meant := _marker_meant(line, cell.cell_type):
                yield f"{line!r} is not a marker. Write {meant!r}, alone on its line, or reword it."
                return
            continue
        end, region = _MARKERS[line]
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
    for marker in _MARKERS:
        if marker.removeprefix("### ") in line:  # nbgrader acts on this wherever it stands
            return marker
    words = re.findall("[A-Z]+", line.upper())
    is_code = cell_type == "code"
    if len(line) > 60 or (is_code and not line.startswith("#")):
        return None
    letters = "".join(words)
    nearest = max(_MARKERS, key=lambda marker: _likeness(letters, marker[4:]))
    region = _MARKERS[nearest][1]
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


def _content_problems(cell: NotebookNode) -> Iterator[str]:
    kind, marks = role(cell), cell.metadata.get("nbgrader", {})
    if kind == "answer" and "### BEGIN SOLUTION" not in cell.source:
        yield (
            "this answer cell has no solution region. Put the solution between "
            "'### BEGIN SOLUTION' and '### END SOLUTION', below the placeholders."
        )
    if kind == "answer" and marks.get("grade"):
        yield "its test cell carries the points. Make this cell an 'Autograded answer'."
    if kind in ("test", "written") and not (marks.get("grade") and marks.get("points")):
        yield "it is worth no points. Give it some in nbgrader's Create Assignment panel."
    if kind == "written" and "**Rubric" not in cell.source:
        yield "this written answer has no rubric. Add a paragraph that begins **Rubric**."
    if kind != "written" and "**Rubric" in cell.source:
        yield "students would see this rubric. Move it into a 'Manually graded answer' cell."


def _tag_problems(cell: NotebookNode) -> Iterator[str]:
    tags = cell.metadata.get("tags", [])
    moves = role(cell) in ("text", "given") and not _MOVING_TAGS.isdisjoint(tags)
    if moves and "nbval-ignore-output" not in tags:
        yield "a slider or animation never gives the same output twice. Tag it nbval-ignore-output."
    muting = [tag for tag in tags if _MUTING_TAG.fullmatch(tag)]
    muting += _MUTING_COMMENT.findall(cell.source) if cell.cell_type == "code" else []
    for tag in muting:
        if not (moves and tag == "nbval-ignore-output"):
            yield (
                f"{tag} keeps this cell from being tested. Remove it: only a cell tagged slider "
                "or animation may ignore its output."
            )


def _image_problems(cell: NotebookNode, folder: Path) -> Iterator[str]:
    for alt, address in _images(cell.source) if cell.cell_type == "markdown" else ():
        if not alt.strip():
            yield f"the image {address[:80]} has no alt text. Say in it what the image shows."
        if re.match(r"(https?:|ftp:)?//", address, re.IGNORECASE):
            yield f"the image {address} loads from the network. Put a copy beside the master."
        elif ":" not in address and not (folder / unquote(address)).is_file():
            yield f"the image {address} does not exist. Put it beside the master."


def _images(markdown: str) -> list[tuple[str, str]]:
    """The alt text and address of every image, whether written in Markdown or in HTML."""
    page = BeautifulSoup(MarkdownIt().render(markdown), "html.parser")
    return [(str(tag.get("alt", "")), str(tag.get("src", ""))) for tag in page.find_all("img")]


def _exercise_problems(notebook: NotebookNode, exercises: Mapping[str, Any]) -> Iterator[str]:
    cells = {cell.id: cell for cell in notebook.cells}
    owners: dict[str, str] = {}
    for name, exercise in exercises.items():
        answers = [part["name"] for part in exercise.get("parts", ())]
        kind = "answer" if answers else "written"
        if name not in cells or role(cells[name]) != kind:
            cell_kind = "'Autograded answer' code" if answers else "'Manually graded' Markdown"
            yield f"exercise {name}: it has no cell. Add one with this id: {cell_kind}."
            continue
        yield from _follower_problems(name, kind, cells)
        if answers:
            yield from _placeholder_problems(cells[name], answers)
        for answer in answers:
            if owners.setdefault(answer, name) != name:
                yield f"cell {name}: {answer} also answers {owners[answer]}. Rename one of them."
    suffixes = {"answer": "", "written": "", "test": "-check"}
    for cell in notebook.cells:
        suffix = "-checklist" if cell.id.endswith("-checklist") and role(cell) == "given" else None
        suffix = suffixes.get(role(cell), suffix)
        if suffix is not None and cell.id not in {name + suffix for name in exercises}:
            yield (
                f"cell {cell.id}: it belongs to no exercise. Define the exercise in "
                f"{EXERCISES_FILE}, or mend the id to the form EXERCISE{suffix}."
            )


def _follower_problems(name: str, kind: str, cells: dict[str, NotebookNode]) -> Iterator[str]:
    """The test cell, or the checklist cell, must come after the answer and hold nothing else."""
    if kind == "answer":
        follower, wanted, source = f"{name}-check", "test", check_source(name)
    else:
        follower, wanted, source = f"{name}-checklist", "given", checklist_source(name)
    order = list(cells)
    if follower not in order[order.index(name) :] or role(cells[follower]) != wanted:
        label = "an 'Autograder tests'" if wanted == "test" else "a 'Read-only'"
        yield f"cell {name}: add {label} cell below it, with the id {follower}, holding {source!r}."
        return
    lines = _UNSEEN_CALL.sub("", cells[follower].source).split("\n")
    written = [line for line in map(str.strip, lines) if line and line not in _MARKERS]
    if written != [line for line in source.split("\n") if line]:
        yield (
            f"cell {follower}: it must hold exactly {source!r}. What is tested goes in "
            f"{EXERCISES_FILE}, and release writes the hidden region."
        )


def _placeholder_problems(cell: NotebookNode, answers: list[str]) -> Iterator[str]:
    shown = re.sub(r"### BEGIN SOLUTION.*?(### END SOLUTION|\Z)", "", cell.source, flags=re.DOTALL)
    try:
        table = symtable.symtable(shown, cell.id, "exec")
    except SyntaxError as error:
        yield (
            f"cell {cell.id}: without its solution it is not Python ({error.msg}). "
            "Keep whole statements outside the region, and give a function a docstring."
        )
        return
    assigned = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()}
    for answer in answers:
        if answer not in assigned:
            yield (
                f"cell {cell.id}: students are never shown the name {answer}. "
                f"Put `{answer} = ...`, or its `def` line, above the solution region."
            )


def _stray_files(folder: Path, notebook: NotebookNode) -> Iterator[str]:
    text = "\n".join(cell.source for cell in notebook.cells)
    own = {f"{folder.name}.ipynb", EXERCISES_FILE, KEY_FILE}
    for path in course_files(folder):
        if path.as_posix() in own:
            continue
        name = path.name.lower()
        is_copy = ".ipynb" in name or "exercises" in name
        is_data = path.suffix.lower() in PICTURES_AND_DATA or name.startswith(("licen", "notice"))
        is_named = re.search(rf"""["'(/]{re.escape(path.name)}["')]""", text)
        if is_copy or not (is_data or is_named):
            yield (
                f"file {path.as_posix()}: files beside a master are copied to students, and this "
                "is not a picture or data of the lesson. Move it out of solutions/."
            )
