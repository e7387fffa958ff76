"""Every way in which a master can be unfit to release."""

import re
import symtable
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from cogwork.checks.keys import KEY_FILE, PRACTICE_FILE
from cogwork.course.authoring.masters.form import (
    EXERCISES_FILE,
    MOVING_TAGS,
    PRACTICE_TAG,
    UNSEEN_CALL,
    check_source,
    checklist_source,
    is_tally,
    prompts,
    role,
)
from cogwork.course.authoring.masters.markers import MARKERS, marker_problems
from cogwork.course.files import PICTURES, course_files
from cogwork.problems.families import PROBLEMS_FILE

_PICTURES_AND_DATA = {*PICTURES, ".csv", ".npz", ".urdf", ".stl"}
_IN_PANEL = "in the Create Assignment panel of `cogwork lab --masters`."
_MUTING_TAG = re.compile(r"nbval[-_].*|skip-execution|raises-exception")
_MUTING_COMMENT = re.compile(r"#\s*(NBVAL_\w+|PYTEST_VALIDATE_IGNORE_OUTPUT)")


def problems(folder: Path, notebook: NotebookNode, exercises: Mapping[str, Any]) -> list[str]:
    """What is wrong with the master in `folder`, given its compiled exercises; outputs aside."""
    found = [*_id_problems(notebook, f"{folder.name[:2]}-")]
    if not found:
        errors = nbformat.validator.iter_validate(notebook, version=4, version_minor=5)
        found += [f"{error.message}. Mend the notebook's JSON." for error in errors]
    for cell in notebook.cells:
        slips = [*marker_problems(cell)] or [*_content_problems(cell)]
        slips += [*_tag_problems(cell), *_image_problems(cell, folder)]
        found += [f"cell {cell.id}: {slip}" for slip in slips]
    found += [*_exercise_problems(notebook, exercises), *_stray_files(folder, notebook)]
    found = found or [*_tally_problems(notebook, exercises)]
    return [f"{folder.name}, {problem}" for problem in found]


def output_problems(lesson: str, notebook: NotebookNode) -> list[str]:
    """Why the stored outputs cannot serve as the reference values that nbval compares."""
    renew = f"Run `cogwork release {lesson[:2]} --run`, or run all its cells and save."
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    for cell in code:
        where = f"{lesson}, cell {cell.id}"
        if cell.execution_count is None or (role(cell) == "test" and not cell.outputs):
            return [f"{where}: it has no stored output, so nbval would compare nothing. {renew}"]
        if any(out.output_type == "error" or out.get("name") == "stderr" for out in cell.outputs):
            return [f"{where}: its stored output is an error or a warning. Mend that. {renew}"]
        # In JupyterLab a check that does not pass stores no error.
        verdicts = [out.get("metadata", {}).get("cogwork") for out in cell.outputs]
        if any(verdict["status"] != "passed" for verdict in filter(None, verdicts)):
            return [f"{where}: its stored verdict is not a pass. Mend the solution. {renew}"]
    return []


def _id_problems(notebook: NotebookNode, prefix: str) -> Iterator[str]:
    for name, count in Counter(cell.id for cell in notebook.cells).items():
        if count > 1:
            yield f"cell {name}: {count} cells have this id. Delete the copy, or give it its own."
        if not re.fullmatch(rf"{prefix}[\w-]{{1,61}}", name, re.ASCII):
            yield (
                f"cell {name}: an id is {prefix} and then up to 61 letters, digits and hyphens. "
                f"Change it {_IN_PANEL}"
            )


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
        yield f"it is worth no points. Give it some {_IN_PANEL}"
    if kind == "written" and "**Rubric" not in cell.source:
        yield "this written answer has no rubric. Add a paragraph that begins **Rubric**."
    if kind != "written" and "**Rubric" in cell.source:
        yield "students would see this rubric. Move it into a 'Manually graded answer' cell."


def _tag_problems(cell: NotebookNode) -> Iterator[str]:
    tags = cell.metadata.get("tags", [])
    moves = role(cell) in ("text", "given") and not MOVING_TAGS.isdisjoint(tags)
    if moves and "nbval-ignore-output" not in tags:
        yield "a slider or animation never gives the same output twice. Tag it nbval-ignore-output."
    muting = [tag for tag in tags if _MUTING_TAG.fullmatch(tag)]
    muting += _MUTING_COMMENT.findall(cell.source) if cell.cell_type == "code" else []
    for tag in muting:
        if not ((moves or PRACTICE_TAG in tags) and tag == "nbval-ignore-output"):
            yield (
                f"{tag} keeps this cell from being tested. Remove it: only a cell tagged slider, "
                "animation or practice may ignore its output."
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
    if "![" not in markdown and "<img" not in markdown.lower():
        return []
    from bs4 import BeautifulSoup  # These two are slow to import.
    from markdown_it import MarkdownIt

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


def _tally_problems(notebook: NotebookNode, exercises: Mapping[str, Any]) -> Iterator[str]:
    """A tally knows an exercise's number only from its place in the key."""
    for cell in filter(is_tally, notebook.cells):
        titles = prompts(notebook)
        for place, name in enumerate(exercises, 1):
            number = f"{int(cell.id[:2])}.{place}"
            if titles[name][0].partition(":")[0] != number:
                yield (
                    f"cell {cell.id}: it would call {name} exercise {number}. Number the headings "
                    f"from 1, and list the exercises in that order in {EXERCISES_FILE}."
                )
                return


def _follower_problems(name: str, kind: str, cells: dict[str, NotebookNode]) -> Iterator[str]:
    """The test cell, or the checklist cell, must come after the answer and hold nothing else."""
    if kind == "answer":
        follower, wanted, source = f"{name}-check", "test", check_source(name)
    else:
        follower, wanted, source = f"{name}-checklist", "given", checklist_source(name)
    order = list(cells)
    if follower not in order[order.index(name) :] or role(cells[follower]) != wanted:
        label = "an 'Autograded tests'" if wanted == "test" else "a 'Read-only'"
        yield f"cell {name}: add {label} cell below it, with the id {follower}, holding {source!r}."
        return
    lines = UNSEEN_CALL.sub("", cells[follower].source).split("\n")
    written = [line for line in map(str.strip, lines) if line and line not in MARKERS]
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
    own = {f"{folder.name}.ipynb", EXERCISES_FILE, PROBLEMS_FILE, KEY_FILE, PRACTICE_FILE}
    for path in course_files(folder):
        if path.as_posix() in own:
            continue
        name = path.name.lower()
        is_copy = ".ipynb" in name or bool(re.search(r"exercises|problems.*\.py", name))
        is_data = path.suffix.lower() in _PICTURES_AND_DATA or name.startswith(("licen", "notice"))
        is_named = re.search(rf"""["'(/]{re.escape(path.name)}["')]""", text)
        if is_copy or not (is_data or is_named):
            yield (
                f"file {path.as_posix()}: files beside a master are copied to students, and this "
                "is not a picture or data of the lesson. Move it out of solutions/."
            )
