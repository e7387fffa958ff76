"""What can be told of each lesson without running it."""

import re
import symtable

from IPython.core.inputtransformer2 import TransformerManager

from cogwork.checks.keys import KEY_FILE, read_key
from cogwork.course.authoring.masters import role, unseen_blob
from cogwork.course.authoring.release import release
from cogwork.course.files import is_litter

MACHINE_PATH = re.compile(
    r"(?<![\w/+.])/(home|Users|root|tmp|work|opt|var|usr|private)/[\w.-]+|\b[A-Z]:\\\\\w+\\\\"
    r"|site-packages|ipykernel_\d+| at 0x[0-9a-fA-F]{6}"
)


def exercises(course, lesson):
    return read_key(course.solutions / lesson / KEY_FILE)["exercises"]


def globals_read(source):
    """The global names that a cell reads, in its functions too."""
    top = symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
    tables, names = [top], set()
    for table in tables:
        tables += table.get_children()
        names |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    return names


def test_every_lesson_has_a_master_and_a_number_of_its_own(course):
    names = course.master_names()
    assert names
    assert course.released_names() == names
    assert len({name[:2] for name in names}) == len(names)


def test_the_lesson_is_what_release_produces(course, lesson):
    assert release(course, [lesson], check=True) == [], "Run `cogwork release`."


def test_the_lesson_shows_no_solution_rubric_or_hidden_test(master, released):
    text = "\n".join(cell.source for cell in released.cells)
    assert not re.search(r"(?i:#.*(begin|end) (solution|hidden))|unseen=|\*\*Rubric", text)
    for original, cell in zip(master.cells, released.cells, strict=True):
        assert not cell.get("outputs"), cell.id
        if role(cell) == "answer":
            shown = re.split(r"### BEGIN SOLUTION.*?### END SOLUTION", original.source, flags=re.S)
            assert cell.source == "# YOUR CODE HERE".join(shown)
        if role(cell) == "written":
            assert not [
                part for part in original.source.split("\n\n") if part[40:] and part in text
            ]
        if blob := unseen_blob(original):
            assert blob not in text


def test_students_get_no_definitions_and_no_readable_key(course, lesson):
    folder = course.lessons / lesson
    names = [path.name for path in folder.rglob("*") if not is_litter(path.relative_to(folder))]
    assert not [name for name in names if "exercises" in name]
    key = (folder / KEY_FILE).read_text(encoding="utf-8")
    for name, exercise in exercises(course, lesson).items():
        assert name not in key
        assert not exercise.get("nudge") or exercise["nudge"] not in key


def test_a_stuck_student_can_go_on(course, lesson, master):
    owners = {
        part["name"]: name
        for name, exercise in exercises(course, lesson).items()
        for part in exercise.get("parts", ())
    }
    borrowed = [
        f"{cell.id} reads {name}, the answer to {owners[name]}"
        for cell in master.cells
        if cell.cell_type == "code"
        for name in sorted(globals_read(cell.source))
        if owners.get(name, cell.id) != cell.id
    ]
    assert borrowed == []


def test_exercises_are_numbered_in_order(lesson, master):
    text = "\n".join(cell.source for cell in master.cells if cell.cell_type == "markdown")
    numbers = re.findall(r"^### Exercise (\d+\.\d+): \S", text, flags=re.MULTILINE)
    assert numbers
    assert numbers == [f"{int(lesson[:2])}.{i + 1}" for i in range(len(numbers))]


def test_the_master_is_small_and_holds_no_machine_path(course, lesson):
    path = course.master(lesson)
    assert path.stat().st_size < 1_000_000
    text = re.sub(r"[A-Za-z0-9+/]{200,}", "", path.read_text(encoding="utf-8"))  # less pictures
    assert not MACHINE_PATH.search(text)
