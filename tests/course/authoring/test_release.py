import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cogwork.checks import keys
from cogwork.course.authoring.release import release
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course

LESSON = "07_gears"
EXERCISES = """\
from cogwork.checks import Exercise
from cogwork.checks import Function
from cogwork.checks import Number
from cogwork.checks import Written

seen = Exercise("07-seen", nudge="Compare energies.", J_seen=Number(0.03125))
reflected = Function(lambda J, n: J / n**2, inputs=[(1.0, 3.0)], unseen=[(2.0, 7.0)])
function = Exercise("07-reflect", nudge="Compare energies.", reflect=reflected)
why = Written("07-why", nudge="Think of energy.", checklist=["I used energy."])
"""
SOLUTION = "### BEGIN SOLUTION\nJ_seen = 0.5 / 4**2\n### END SOLUTION"
FUNCTION = '''\
def reflect(J, n):
    """The inertia J, seen through the ratio n."""
    ### BEGIN SOLUTION
    return J / n**2
    ### END SOLUTION'''


def graded(make, id, source, **marks):
    marks = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | marks
    return make(source, id=id, metadata=nbformat.from_dict({"nbgrader": {"grade_id": id, **marks}}))


def calling(function, exercise, **marks):
    source = f'from cogwork.checks import {function}\n\n{function}("{exercise}")'
    return graded(new_code_cell, f"{exercise}-{function}", source, locked=True, **marks)


def add_lesson(course, name):
    number = name[:2]
    model = "Energy goes with speed squared.\n\n**Rubric** One point for energy."
    cells = [
        new_markdown_cell("![Two gears](gears.svg)", id=f"{number}-intro"),
        new_code_cell("print(0.25)", id=f"{number}-demo"),
        graded(new_code_cell, f"{number}-seen", f"J_seen = ...\n{SOLUTION}", solution=True),
        calling("check", f"{number}-seen", grade=True, points=1),
        graded(new_code_cell, f"{number}-reflect", FUNCTION, solution=True),
        calling("check", f"{number}-reflect", grade=True, points=2),
        graded(new_markdown_cell, f"{number}-why", model, solution=True, grade=True, points=1),
        calling("checklist", f"{number}-why"),
    ]
    for count, cell in enumerate(cell for cell in cells if cell.cell_type == "code"):
        cell.update(execution_count=count + 1, outputs=[new_output("stream", text="0.25\n")])
    (folder := course.solutions / name).mkdir(parents=True)
    (folder / "exercises.py").write_text(EXERCISES.replace("07-", f"{number}-"))
    (folder / "gears.svg").write_text("<svg/>")
    nbformat.write(new_notebook(cells=cells), course.master(name))


@pytest.fixture
def course(tmp_path, repository):
    # Brackets defeat the globs with which nbgrader looks for notebooks.
    course = Course(tmp_path / "Mécanique [term 2]")
    add_lesson(course, LESSON)
    shutil.copy(repository / "nbgrader_config.py", course.config)
    return course


def cells_of(path):
    return {cell.id: cell for cell in nbformat.read(path, as_version=4).cells}


def edit(course, change, lesson=LESSON):
    notebook = nbformat.read(course.master(lesson), as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    change(cells)
    notebook.cells = list(cells.values())
    course.master(lesson).write_text(nbformat.v4.writes(notebook), encoding="utf-8")


def rewrite(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def snapshot(course):
    files = (path for path in course.root.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def said(changes):
    return [str(change) for change in changes]


def test_students_get_the_lesson_without_its_answers(course):
    release(course)
    files = sorted(path.name for path in (course.lessons / LESSON).iterdir())
    assert files == ["07_gears.ipynb", "gears.svg", "practice.key"]
    cells = cells_of(course.released(LESSON))
    assert cells["07-seen"].source == "J_seen = ...\n# YOUR CODE HERE"
    assert cells["07-reflect"].source.endswith('"""\n    # YOUR CODE HERE')
    assert cells["07-reflect-check"].source.endswith('\n\ncheck("07-reflect")')
    assert "energy" not in cells["07-why"].source.lower()
    assert cells["07-demo"].outputs == []
    assert not (course.root / "gradebook.db").exists()


def test_only_a_function_gets_hidden_tests(course):
    release(course)
    cells = cells_of(course.master(LESSON))
    assert (
        '### BEGIN HIDDEN TESTS\ncheck("07-reflect", unseen="' in cells["07-reflect-check"].source
    )
    assert "HIDDEN" not in cells["07-seen-check"].source


def test_check_writes_nothing_and_a_second_release_changes_nothing(course):
    before = snapshot(course)
    foreseen = release(course, check=True)
    assert snapshot(course) == before
    assert release(course) == foreseen
    assert "added lessons/07_gears/07_gears.ipynb" in said(foreseen)
    after = snapshot(course)
    assert release(course) == []
    assert snapshot(course) == after


def test_a_key_is_rewritten_only_when_an_answer_really_changes(course):
    release(course)
    definitions = course.solutions / LESSON / "exercises.py"
    rewrite(definitions, "J / n**2", "J / n**2 * (1 + 1e-15)")
    rewrite(definitions, "0.03125", "0.03125000000000001")
    assert release(course) == []
    rewrite(definitions, "(1 + 1e-15)", "1.5")
    assert said(release(course)) == [
        "updated solutions/07_gears/07_gears.ipynb",
        "updated solutions/07_gears/practice.key",
        "updated lessons/07_gears/practice.key",
    ]


def test_a_damaged_key_is_replaced(course):
    release(course)
    (course.solutions / LESSON / keys.KEY_FILE).write_text("<<<<<<< HEAD")
    assert said(release(course)) == ["updated solutions/07_gears/practice.key"]


def test_a_windows_checkout_is_up_to_date(course):
    release(course)
    for path in snapshot(course):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert release(course, check=True) == []


def test_lessons_follows_the_masters(course):
    add_lesson(course, "08_belts")
    release(course)
    shutil.rmtree(course.solutions / "08_belts")
    rewrite(course.released(LESSON), "0.25", "0.75")
    (course.lessons / LESSON / "old.svg").touch()
    changes = said(release(course))
    assert changes[:2] == [
        "updated lessons/07_gears/07_gears.ipynb",
        "removed lessons/07_gears/old.svg",
    ]
    assert course.released_names() == [LESSON]


def test_one_lesson_is_released_while_another_is_broken(course):
    add_lesson(course, "08_belts")
    course.master("08_belts").write_text("{")
    with pytest.raises(CourseError, match="08_belts.ipynb is not a notebook"):
        release(course)
    assert not course.lessons.exists()
    release(course, ["7"])
    assert course.released_names() == [LESSON]


def test_a_master_never_run_gets_its_key_but_is_not_released(course):
    edit(course, lambda cells: cells["07-demo"].update(execution_count=None, outputs=[]))
    with pytest.raises(CourseError, match="07_gears, cell 07-demo: it has no stored output"):
        release(course)
    assert (course.solutions / LESSON / keys.KEY_FILE).is_file()
    assert not course.lessons.exists()


def refusal(course):
    with pytest.raises(CourseError) as caught:
        release(course)
    assert not course.lessons.exists()
    return str(caught.value)


CHECK = 'from cogwork.checks import check\n\ncheck("07-seen")\n'


@pytest.mark.parametrize(
    ("cell", "source", "message"),
    [
        ("07-seen", "J_seen = 0.03125", "no solution region"),
        ("07-seen", "J_seen = ...\n### BEGIN SOLUTION\nJ_seen = 1", "never closed"),
        ("07-seen", "J_seen = 1\n### END SOLUTION", "closes nothing"),
        ("07-seen", f"J_seen = ...\n### BEGIN SOLUTION\n{SOLUTION}", "never closed"),
        ("07-seen", f"J_seen = ...\n{SOLUTION.lower()}", "'### begin solution' is not a marker"),
        ("07-seen", SOLUTION, "students are never shown the name J_seen"),
        ("07-reflect", FUNCTION.replace('"""', "#"), "without its solution it is not Python"),
        ("07-demo", SOLUTION, "'### BEGIN SOLUTION' does not belong here"),
        ("07-why", f"{SOLUTION}\n**Rubric** Energy.", "'### BEGIN SOLUTION' does not belong here"),
        ("07-why", "Energy.", "this written answer has no rubric"),
        ("07-intro", "**Rubric** Energy.", "students would see this rubric"),
        ("07-seen-check", CHECK + "### BEGIN HIDEN TEST\n### END HIDEN TEST", "is not a marker"),
        ("07-seen-check", CHECK + "assert J_seen == 0.03125", "it must hold exactly"),
        ("07-seen-check", CHECK.replace("seen", "reflect"), "it must hold exactly"),
        ("07-seen-check", CHECK + "### BEGIN HIDDEN TESTS\nf()\n### END HIDDEN TESTS", "exactly"),
        ("07-demo", "# NBVAL_IGNORE_OUTPUT\nprint(1)", "keeps this cell from being tested"),
        ("07-intro", "![](gears.svg)", "gears.svg has no alt text"),
        ("07-intro", '<img width="300" src="gears.svg">', "gears.svg has no alt text"),
        ("07-intro", "![Gears](https://example.org/a.png)", "loads from the network"),
        ("07-intro", "![Gears](gear.svg)", "gear.svg does not exist"),
    ],
)
def test_a_slip_in_a_cell_is_refused(course, cell, source, message):
    edit(course, lambda cells: cells[cell].update(source=source))
    lines = refusal(course).split("\n")
    assert [line for line in lines if f"07_gears, cell {cell}: " in line and message in line]


def tagged(cell, *tags):
    return lambda cells: cells[cell].metadata.update(tags=list(tags))


def marked(cell, **marks):
    return lambda cells: cells[cell].metadata.nbgrader.update(marks)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda cells: cells.pop("07-seen"), "exercise 07-seen: it has no cell"),
        (lambda cells: cells.pop("07-seen-check"), "with the id 07-seen-check"),
        (lambda cells: cells.pop("07-why-checklist"), "with the id 07-why-checklist"),
        (lambda cells: cells.update(last=cells.pop("07-seen")), "cell below it"),
        (lambda cells: cells.update(copy=cells["07-demo"]), "07-demo: 2 cells have this id"),
        (marked("07-seen", grade_id="07-other"), "07-other: it belongs to no exercise"),
        (marked("07-seen", grade_id="cell-3f2a"), "cell-3f2a: an id is 07-"),
        (marked("07-seen-check", points=0), "07-seen-check: it is worth no points"),
        (marked("07-seen", schema_version=99), "nbgrader refused a master"),
        (tagged("07-demo", "nbval-ignore-output"), "07-demo: nbval-ignore-output keeps"),
        (tagged("07-demo", "slider"), "Tag it nbval-ignore-output"),
        (tagged("07-demo", "slider", "nbval-ignore-output", "nbval-skip"), "nbval-skip keeps"),
        (tagged("07-seen-check", "skip-execution"), "skip-execution keeps"),
        (lambda cells: cells["07-demo"].outputs[0].update(name="stderr"), "an error or a warning"),
    ],
)
def test_a_slip_in_the_structure_is_refused(course, change, message):
    edit(course, change)
    assert message in refusal(course)


def test_a_stored_verdict_that_is_no_pass_is_refused(course):
    shown = new_output("display_data", {}, metadata={"cogwork": {"status": "wrong"}})
    edit(course, lambda cells: cells["07-seen-check"].update(outputs=[shown]))
    assert "07-seen-check: its stored verdict is not a pass" in refusal(course)


def test_a_tally_that_would_misnumber_the_exercises_is_refused(course):
    def add_tally(cells):
        cells["07-intro"].source = "### Exercise 7.2: Seen"
        cells["07-demo"].source = 'from cogwork.checks import tally\n\ntally("07")'

    edit(course, add_tally)
    assert "it would call 07-seen exercise 7.1" in refusal(course)


def test_a_slider_may_ignore_its_output(course):
    edit(course, tagged("07-demo", "slider", "nbval-ignore-output"))
    assert release(course)


def test_two_exercises_may_not_share_an_answer_name(course):
    rewrite(course.solutions / LESSON / "exercises.py", "J_seen", "reflect")
    rewrite(course.master(LESSON), "J_seen", "reflect")
    assert "reflect also answers 07-seen" in refusal(course)


@pytest.mark.parametrize(
    "name", ["exercises.py.bak", "exercises copy.py", "07_gears-Copy1.ipynb", "answers.txt"]
)
def test_a_stray_file_is_refused(course, name):
    (course.solutions / LESSON / name).touch()
    assert f"07_gears, file {name}: files beside a master are copied" in refusal(course)


def test_litter_is_left_behind_and_data_that_the_lesson_names_is_copied(course):
    for name in (".DS_Store", ".ipynb_checkpoints/07_gears-checkpoint.ipynb", "data/motors.txt"):
        (path := course.solutions / LESSON / name).parent.mkdir(exist_ok=True)
        path.touch()
    edit(course, lambda cells: cells["07-demo"].update(source='open("data/motors.txt")'))
    release(course)
    names = sorted(path.name for path in (course.lessons / LESSON).rglob("*"))
    assert names == ["07_gears.ipynb", "data", "gears.svg", "motors.txt", "practice.key"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.config.unlink(), "nbgrader_config.py is missing"),
        (lambda c: c.config.write_text("c = ("), "nbgrader_config.py does not run"),
        (lambda c: rewrite(c.config, "*exercises*.py*", "x"), "keep exercises.py in"),
        (lambda c: shutil.rmtree(c.solutions), "There are no masters"),
        (lambda c: c.master(LESSON).unlink(), "Name its notebook 07_gears.ipynb"),
        (lambda c: (c.solutions / LESSON / "exercises.py").unlink(), "has no exercises.py"),
        (lambda c: (c.solutions / LESSON / "exercises.py").write_text("("), "07_gears, exercises"),
        (lambda c: add_lesson(c, "07_belts"), "07_belts has the same number as 07_gears"),
        (lambda c: add_lesson(c, "belts"), "solutions/belts is not named like a lesson"),
    ],
)
def test_a_slip_in_the_course_is_refused(course, change, message):
    change(course)
    assert message in refusal(course)


@pytest.mark.parametrize(
    "given", ["7", "07", LESSON, "work/07_gears/", "work/07_gears/mine.ipynb", "07_gears.ipynb"]
)
def test_a_lesson_is_found_by_name_path_or_number(course, given):
    assert Course.find(course.solutions / LESSON).lesson(given) == LESSON


def test_an_unknown_lesson_gets_the_list(course):
    with pytest.raises(CourseError, match="no lesson '8'.*07_gears"):
        release(course, ["8"])
