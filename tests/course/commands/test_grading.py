"""`cogwork grade`, `mark` and `export`, on a course of three short exercises."""

import csv
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from nbgrader import nbgraderformat
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade
from sqlalchemy import Pool, event

from cogwork.course.authoring import masters
from cogwork.course.authoring.sources import read_lesson
from cogwork.course.grading import scoring
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.grading.record.workspace import hold, student_id
from cogwork.course.grading.run.runner import Runner
from cogwork.course.layout import Course

pytestmark = pytest.mark.slow

LESSON = "01_gears"
# Each exercise's answer and points. A written one has no answer.
EXERCISES = {"ratio": (4, 1), "inertia": (16, 2), "why": (None, 3)}
RIGHT = {"ratio": "ratio = 4", "inertia": "inertia = 16", "why": "Energy goes with speed squared."}
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Gears (77)\n"
    "    Points Possible,,,,,6\n"
    '"Doe, Jane",11,,jd,A,\n'
    '"Roe, Ray",12,,rr,A,\n'
)


def cell(make, name, source, **marks):
    marks = {"grade": False, "solution": False, "locked": False, "task": False} | marks
    metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **marks}}
    return make(source, id=name, metadata=metadata)


def write_master(exercises=EXERCISES, lesson=LESSON):
    number, folder = lesson[:2], Path("solutions", lesson)
    cells = [new_markdown_cell("# Gears", id=f"{number}-title")]
    definitions = ["from cogwork.checks import Exercise, Mistake, Number, Written"]
    for index, (name, (answer, points)) in enumerate(exercises.items(), 1):
        key = f"{number}-{name}"
        heading = f"### Exercise {int(number)}.{index}: {name.title()}\n\nFind it."
        cells.append(new_markdown_cell(heading, id=f"{key}-prompt"))
        if answer is None:
            model = "It is the energy.\n\n**Rubric.** All points for the square."
            cells += [
                cell(new_markdown_cell, key, model, grade=True, solution=True, points=points),
                cell(new_code_cell, f"{key}-checklist", CHECKLIST.format(key), locked=True),
            ]
            definitions += [f"{name} = Written({key!r}, nudge='Think.', checklist=['A square'])"]
        else:
            solution = f"{name} = ...\n### BEGIN SOLUTION\n{name} = {answer}\n### END SOLUTION"
            test = masters.check_source(key, None)
            cells += [
                cell(new_code_cell, key, solution, solution=True),
                cell(new_code_cell, f"{key}-check", test, grade=True, locked=True, points=points),
            ]
            part = f"Number({answer}, mistakes=[Mistake('seven', 7, 'Seven is too odd.')])"
            definitions += [f"{name} = Exercise({key!r}, nudge='Think.', {name}={part})"]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    folder.mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / f"{lesson}.ipynb")
    (folder / "exercises.py").write_text("\n".join(definitions), encoding="utf-8")


CHECKLIST = 'from cogwork.checks import checklist\n\nchecklist("{}")'


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch, repository):
    root = tmp_path.resolve() / "a course"
    root.mkdir()
    monkeypatch.chdir(root)
    shutil.copy(repository / "nbgrader_config.py", root)
    write_master()


def hand_in(student, lesson=LESSON, path=None, **answers):
    """Save the lesson with right answers, or those given."""
    notebook = read_lesson(Course(Path.cwd()), lesson).blank
    for each in notebook.cells:
        each.source = (RIGHT | answers).get(each.id[3:], each.source)
    path = Path(path or f"in/{student}/work.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def table(lesson=LESSON):
    return {r["student"]: r for r in read_csv("grading/grades.csv") if r["lesson"] == lesson}


def standing(student, lesson=LESSON):
    return table(lesson)[student]["score"], table(lesson)[student]["status"]


def feedback(student):
    return Path("grading/feedback", student_id(student), f"{LESSON}.html").read_text("utf-8")


def gradebook():
    return Gradebook("sqlite:///grading/gradebook.db", "cogwork")


def give(student, exercise, points, extra=None, comment=None):
    """Mark by hand, as Formgrader does."""
    where = (LESSON, LESSON, student_id(student))
    graded = f"01-{exercise}" + ("" if exercise == "why" else "-check")
    with gradebook() as book:
        grade = book.find_grade(graded, *where)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, False
        book.find_comment(f"01-{exercise}", *where).manual_comment = comment
        book.db.commit()


def nbgrader(*arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    done = subprocess.run(command, cwd="grading", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@contextmanager
def started(*arguments):
    command = [sys.executable, "-m", "cogwork", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_class_with_bad_files(cogwork, monkeypatch):
    hand_in("right")
    hand_in("wrong", inertia="inertia = 7", why="")
    hand_in("exits", ratio="import os; os._exit(1)")
    hand_in("damaged").write_text("{")
    for name in ("trips-rebuild", "trips-writer"):
        hand_in(name)
    rebuild, score = scoring.rebuild, Book._score

    def faulty_rebuild(lesson, submission):
        assert submission.person.student != "trips-rebuild", "a bug"
        return rebuild(lesson, submission)

    def faulty_score(book, lesson, entry, notebook):
        scored = score(book, lesson, entry, notebook)
        assert entry.result.person.student != "trips-writer", "a bug"
        return scored

    with monkeypatch.context() as patch:
        patch.setattr(scoring, "rebuild", faulty_rebuild)
        patch.setattr(Book, "_score", faulty_score)
        result = cogwork("grade", "1", "in", "--jobs", "2")
    assert result.code == 1 and "6 students" in result.text and "3 failed" in result.text
    assert "damaged" in result.text and "a bug" in result.text and " right " not in result.text
    scores = {"right": "3", "wrong": "1", "exits": "2"}
    failed = dict.fromkeys(["damaged", "trips-rebuild", "trips-writer"], "")
    assert {student: row["score"] for student, row in table().items()} == scores | failed
    assert "Seven is too odd." in feedback("wrong") and "Rubric" not in feedback("wrong")
    assert "seven" in Path(f"grading/reports/{LESSON}.html").read_text("utf-8").lower()
    with gradebook() as book:
        assert {s.id: f"{s.score:g}" for s in book.students} == scores

    path = f"grading/autograded/wrong/{LESSON}/{LESSON}.ipynb"
    checks = [c for c in nbgraderformat.read(path, 4).cells if c.id.endswith("-check")]
    assert [determine_grade(check) for check in checks] == [(1, 1), (0, 2)]
    assert "Seven is too odd." in checks[1].outputs[0].traceback[0]

    assert "3 submissions had not changed" in cogwork("grade", "1", "in").text
    assert standing("trips-rebuild") == standing("trips-writer") == ("3", "graded")


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems cannot name such folders.")
def test_names_stay_intact_and_distinct(cogwork):
    names = ["Doe, Jane", "Zoë", "Zoe", "zoe", "李", "=1+1", "<b>", "*", "?", "con"]
    for number, name in enumerate(names):
        hand_in(name, why=f"I am number {number}.")
    assert cogwork("grade", "1", "in").code == 0
    assert set(table()) == {*names, "'=1+1"} - {"=1+1"}
    for number, name in enumerate(names):
        assert f"I am number {number}." in feedback(name)
    assert "&lt;b&gt;" in feedback("<b>")
    with gradebook() as book:
        assert [student.score for student in book.students] == [3] * len(names)


def test_ids_are_safe_folder_names():
    names = ["ada", "Ada", "ADA", "a/b", "a_b", "a b", "..", ".", "*", "", "nul", "aux.x", "a."]
    names += ["ada\n", "Zo\u00eb", "Zoe\u0308", "李" * 300, "李" * 301, "\udcff", student_id("Ada")]
    ids = [student_id(name) for name in names]
    assert len({each.casefold() for each in ids}) == len(names)
    for each in ids:
        assert re.fullmatch(r"\w([\w.-]*\w)?", each) and len(each.encode()) < 200
        assert each.split(".")[0] not in ("nul", "aux")


def test_marks_follow_their_answers(cogwork):
    path = hand_in("ada")
    assert cogwork("grade", "1", "in").code == 0
    assert table()["ada"]["unmarked"] == "1"
    give("ada", "why", 2.5, extra=1, comment="Well put.")

    hand_in("ada", ratio="ratio = 5", why=RIGHT["why"] + " \r\n")
    assert cogwork("grade", "1", "in").code == 0
    assert standing("ada") == ("5.5", "graded") and "Well put." in feedback("ada")

    hand_in("ada", why="Torque.")
    for _ in range(2):
        assert cogwork("grade", "1", "in").code == 1
        assert standing("ada") == ("3", "review") and table()["ada"]["unmarked"] == "1"
        assert "2.5 of 3" in table()["ada"]["note"] and "Well put." in table()["ada"]["note"]
    give("ada", "why", 1)
    assert cogwork("export").code == 0 and standing("ada") == ("4", "graded")

    path.write_text("{")
    assert cogwork("grade", "1", "in").code == 1 and standing("ada") == ("4", "review")

    hand_in("ada")
    assert cogwork("grade", "1", "in").code == 0 and standing("ada") == ("6.5", "graded")
    shutil.rmtree("in")
    hand_in("bob")
    assert "1 result from earlier runs" in cogwork("grade", "1", "in").text
    assert standing("ada") == ("6.5", "graded") and "Well put." in feedback("ada")


def test_another_photograph_is_another_answer(cogwork):
    for photograph, expected in (("AAAA", ("3", "graded")), ("BBBB", ("3", "review"))):
        path = hand_in("ada", why="![my proof](attachment:image.png)")
        notebook = nbformat.read(path, 4)
        notebook.cells[-2].attachments = {"image.png": {"image/png": photograph}}
        nbformat.write(notebook, path)
        cogwork("grade", "1", "in")
        assert standing("ada") == expected
        marked = Path(f"grading/autograded/ada/{LESSON}/{LESSON}.ipynb").read_text("utf-8")
        assert f"data:image/png;base64,{photograph}" in marked
        give("ada", "why", 3)


def test_a_mended_master(cogwork):
    hand_in("ada", inertia="inertia = 25")
    hand_in("bob")
    assert cogwork("grade", "1", "in").code == 0 and standing("ada") == ("1", "graded")
    give("ada", "why", 2)
    give("bob", "ratio", 0.5)
    shutil.move("in/bob", "bob")

    write_master(EXERCISES | {"inertia": (25, 4)})
    assert cogwork("grade", "1", "in").code == 1
    assert standing("ada") == ("7", "repaired") and table()["ada"]["max_score"] == "8"
    assert standing("bob")[1] == "review" and "again" in table()["bob"]["note"]

    write_master({"inertia": (25, 2), "speed": (3, 5), "why": (None, 4)})
    cogwork("grade", "1", "in")
    assert standing("ada") == ("4", "review") and "2 of 3" in table()["ada"]["note"]
    with gradebook() as book:
        work = book.find_submission(LESSON, "ada")
        assert (work.score, work.max_score) == (4, 11)

    write_master()
    shutil.move("bob", "in/bob")
    cogwork("grade", "1", "in")
    assert standing("bob") == ("2.5", "graded")


def test_lessons_share_a_folder_that_nbgrader_can_use(cogwork):
    write_master(lesson="02_more")
    hand_in("ada"), hand_in("bob")
    hand_in("ada", "02_more", "next/ada/a.ipynb", ratio="ratio = 7")
    hand_in("bob", path="next/bob/the wrong lesson.ipynb").write_text("[]")
    assert cogwork("grade", "1", "in").code == 0 and cogwork("grade", "2", "next").code == 1
    assert standing("ada") == ("3", "graded") and standing("ada", "02_more") == ("2", "graded")
    assert standing("bob") == ("3", "graded") and standing("bob", "02_more") == ("", "failed")

    nbgrader("export")
    rows = read_csv("grading/nbgrader_grades.csv")
    assert [(row["assignment"], row["student_id"], row["score"]) for row in rows] == [
        (LESSON, "ada", "3.0"),
        (LESSON, "bob", "3.0"),
        ("02_more", "ada", "2.0"),
    ]
    nbgrader("generate_feedback", LESSON, "--student", "ada")
    page = Path(f"grading/feedback/ada/{LESSON}/{LESSON}.html").read_text("utf-8")
    assert RIGHT["why"] in page and "Rubric" not in page

    Path("canvas.csv").write_text(CANVAS)
    assert "Say with --lesson" in cogwork("export", "--fill", "canvas.csv").text

    assert "show the hidden tests, were moved" in cogwork("export").text
    assert {path.name for path in Path("grading/feedback/ada").iterdir()} == {
        f"{LESSON}.html",
        "02_more.html",
    }
    assert Path(f"grading/nbgrader_feedback/ada/{LESSON}/{LESSON}.html").read_text("utf-8") == page


def test_a_roster_a_sheet_and_lateness(cogwork):
    hand_in("", path="in/doejane_LATE_11_901_work.ipynb")
    Path("canvas.csv").write_text(CANVAS)
    Path("other.csv").write_text("a,b\n1,2\n")
    result = cogwork("grade", "1", "in", "--fill", "other.csv")
    assert result.code == 2 and "The grades are saved" in result.text and len(table()) == 1

    result = cogwork("grade", "1", "in", "--roster", "canvas.csv", "--fill", "canvas.csv")
    assert result.code == 0 and "Handed in nothing (1): Roe, Ray" in result.text
    assert [row["late"] for row in table().values()] == ["yes"]
    filled = Path(f"grading/upload/{LESSON}.csv")
    assert [row["Gears (77)"] for row in read_csv(filled)] == ["6", "3", ""]
    assert Path("canvas.csv").read_text() == CANVAS
    assert cogwork("export", "--fill", filled).code == 2


def test_other_limits_regrade_and_unconfined_is_said_once(cogwork, monkeypatch):
    class Unconfined(Runner):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.unconfined = "there is no bubblewrap"

    monkeypatch.setattr("cogwork.course.grading.run.runner.Runner", Unconfined)
    hand_in("ada", ratio="import time\ntime.sleep(3)\nratio = 4"), hand_in("bob")
    assert cogwork("grade", "1", "in", "--timeout", "1").text.count("unconfined") == 1
    assert standing("ada") == ("2", "review")
    assert cogwork("grade", "1", "in").code == 0 and standing("ada")[0] == "3"


def test_a_flag_refuses_to_grade_unconfined(cogwork, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    hand_in("ada")
    result = cogwork("grade", "1", "in", "--require-sandbox")
    assert result.code == 2 and "no sandbox: bubblewrap" in result.text
    assert not Path("grading").exists()


def snapshot():
    return {path: path.read_bytes() for path in Path("grading").rglob("*") if path.is_file()}


def test_a_master_that_fails_its_own_key_is_refused(cogwork):
    hand_in("ada")
    master = Path(f"solutions/{LESSON}/{LESSON}.ipynb")
    notebook = nbformat.read(master, 4)
    for each in notebook.cells:
        each.source = each.source.replace("inertia = 16", "inertia = 25")
        if each.cell_type == "code":
            each.update(execution_count=1, outputs=[new_output("stream", text="Right.")])
    nbformat.write(notebook, master)
    for command in (["release"], ["release", "--check"], ["grade", "1", "in"]):
        result = cogwork(*command)
        assert result.code == 2 and "exercise 1.2 (01-inertia): the master's own" in result.text
        assert "01-ratio" not in result.text
    assert not Path("lessons").exists() and not Path("grading").exists()


def test_a_new_lesson_may_open_any_file_that_it_names(cogwork):
    master = Path(f"solutions/{LESSON}/{LESSON}.ipynb")
    master.with_name("motors.json").write_text("[4]")
    notebook = nbformat.read(master, 4)
    opening = 'import json\nmotors = json.load(open("motors.json"))'
    notebook.cells.insert(1, new_code_cell(opening, id="01-motors"))
    nbformat.write(notebook, master)
    hand_in("ada", ratio="ratio = motors[0]")
    assert cogwork("grade", "1", "in").code == 0 and standing("ada") == ("3", "graded")


@pytest.mark.parametrize("with_blank", [False, True])
def test_last_weeks_zip_is_refused_and_changes_nothing(cogwork, with_blank):
    write_master(lesson="02_more")
    for student in ("ada", "bob"):
        hand_in(student, "02_more")
        hand_in(student, path=f"old/{student}/work/01.ipynb")
        if with_blank:  # The whole of work/, where the next lesson waits untouched.
            blank = read_lesson(Course(Path.cwd()), "02_more").blank
            nbformat.write(blank, f"old/{student}/work/02.ipynb")
    assert cogwork("grade", "2", "in").code == 0
    before = snapshot()
    result = cogwork("grade", "2", shutil.make_archive("week1", "zip", "old"))
    assert result.code == 2 and "not for 02_more" in result.text and "lesson 01" in result.text
    assert snapshot() == before


@pytest.mark.parametrize("damage", ["cut short", "another lesson", "blank"])
def test_no_file_without_work_erases_a_score(cogwork, damage):
    write_master(lesson="02_more")
    path, _ = hand_in("ada"), hand_in("bob")
    good = path.read_bytes()
    cogwork("grade", "1", "in")
    give("ada", "why", 2)
    if damage == "cut short":
        path.write_bytes(good[:500])
    elif damage == "blank":
        nbformat.write(read_lesson(Course(Path.cwd()), LESSON).blank, path)
    else:
        hand_in("ada", "02_more")
    for _ in range(2):
        result = cogwork("grade", "1", "in")
        assert result.code == 1 and standing("ada") == ("5", "review")
        for text in (result.text, table()["ada"]["note"], feedback("ada")):
            assert text.count("The earlier score is kept") == 1
    assert Path(f"grading/autograded/ada/{LESSON}/{LESSON}.ipynb").exists()
    path.write_bytes(good)
    assert cogwork("grade", "1", "in").code == 0 and standing("ada") == ("5", "graded")


def test_a_read_only_gradebook_is_one_line_and_loses_nothing(cogwork):
    hand_in("ada")
    cogwork("grade", "1", "in")
    # SQLite reads, but will not write, a file with a later write version. That stops root too.
    with Path("grading/gradebook.db").open("r+b") as file:
        file.seek(18)
        file.write(b"\3")
    before = snapshot()
    hand_in("ada", ratio="ratio = 7")
    result = cogwork("grade", "1", "in")
    assert result.code == 2 and result.text.endswith("writable, and run the command again.")
    assert "gradebook.db: attempt to write a readonly database" in result.text
    assert snapshot() == before


def test_a_full_disk_is_one_line_and_grading_goes_on_afterwards(cogwork):
    hand_in("ada")
    cogwork("grade", "1", "in")
    hand_in("bob", why="Energy. " * 9000)

    def fill_up(connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # It can grow no further.

    event.listen(Pool, "connect", fill_up)
    try:
        result = cogwork("grade", "1", "in")
    finally:
        event.remove(Pool, "connect", fill_up)
    assert result.code == 2 and "disk is full. Free some disk space" in result.text
    assert cogwork("grade", "1", "in").code == 0 and standing("bob") == ("3", "graded")


def test_a_doubtful_point_is_flagged_until_a_person_has_looked(cogwork):
    hand_in("ada", ratio="import a_package_of_mine\nratio = a_package_of_mine.four")
    result = cogwork("grade", "1", "in")
    assert result.code == 1 and standing("ada") == ("2", "review")
    for text in (result.text, table()["ada"]["note"], feedback("ada")):
        assert "No module named" in text and "may have worked" in text
    with gradebook() as book:
        assert book.find_grade("01-ratio-check", LESSON, LESSON, "ada").needs_manual_grade
    give("ada", "ratio", 1)
    assert cogwork("export").code == 0 and standing("ada") == ("3", "graded")
    assert cogwork("grade", "1", "in", "--timeout", "40").code == 0


def test_one_command_at_a_time(cogwork):
    hand_in("ada")
    with hold(Path("grading"), create=True), started("grade", "1", "in") as second:
        assert "in use by another" in second.stdout.read() and second.wait() == 2
    assert cogwork("grade", "1", "in").code == 0


def test_a_killed_run_goes_on_and_loses_no_marks(cogwork):
    names = [f"s{number}" for number in range(6)]
    hand_in("s0", ratio="ratio = 7"), hand_in("s5", ratio="ratio = 7")
    assert cogwork("grade", "1", "in").code == 0
    give("s0", "why", 2), give("s5", "why", 1)
    for name in names:
        hand_in(name, ratio="import time\ntime.sleep(1)\nratio = 4")
    with started("grade", "1", "in", "--jobs", "1") as first:
        assert any("2 of 6 done" in line for line in first.stdout)
        children = psutil.Process(first.pid).children(recursive=True)

    result = cogwork("grade", "1", "in")
    assert result.code == 0 and re.search(r"[2-5] submissions had not changed", result.text)
    assert [standing(name)[0] for name in names] == ["5", "3", "3", "3", "3", "4"]
    assert not [c for c in children if c.is_running() and c.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.skipif(os.name == "nt", reason="The test stops the server with a signal.")
def test_a_mark_in_formgrader_reaches_every_export(cogwork, program, optional_module):
    playwright = optional_module("playwright.sync_api")
    why = "The square. <script>document.title = 'ran'</script>"
    hand_in("", path="in/doejane_11_901_work.ipynb", why=why, ratio="ratio = 7")
    Path("canvas.csv").write_text(CANVAS)
    assert cogwork("grade", "1", "in", "--fill", "canvas.csv").code == 0
    (student,) = table()
    report = Path(f"grading/reports/{LESSON}.html")
    assert "4.5" not in report.read_text("utf-8")

    with started("mark", "--no-browser") as server, playwright.sync_playwright() as driver:
        address = next(line.strip() for line in server.stdout if "http://127.0.0.1" in line)
        browser = driver.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), lambda route: route.abort())
        with gradebook() as book:
            grade = book.find_grade("01-why", LESSON, LESSON, student_id(student)).id
        api = f"{address.partition('/formgrader')[0]}/formgrader/api/grade/{grade}"
        assert page.request.get(api, max_redirects=0).status in (302, 403)

        page.goto(address)
        page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
        text = page.inner_text("body")
        assert "All points for the square." in text and "Seven is too odd." in text
        assert why in text and page.title() != "ran"
        for field, value in (("01-why", "2.5"), ("01-why-comment", "Well put.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(f'[id="{field}"]', value)
                page.locator(f'[id="{field}"]').blur()
        browser.close()
        server.send_signal(signal.SIGINT)
        said, _ = server.communicate(timeout=120)
        assert server.returncode == 0, said

    assert standing(student) == ("4.5", "graded") and table()[student]["unmarked"] == "0"
    assert read_csv(f"grading/upload/{LESSON}.csv")[1]["Gears (77)"] == "4.5"
    assert "Well put." in feedback(student) and "4.5" in feedback(student)
    assert "4.5" in report.read_text("utf-8")
