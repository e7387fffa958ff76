"""`cogwork assign`, and what a student does with its zip, in a small course of quick families."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbgrader.api import Gradebook

from cogwork.checks import keys, show_problem, sign_in, sitting
from cogwork.checks.notebook import NotPassed
from cogwork.course.cli import main
from cogwork.course.layout import Course
from cogwork.course.sets import drawing, notebooks
from cogwork.course.sets.assigning import make_set
from cogwork.course.sets.store import read_set
from cogwork.course.student.home import standings
from cogwork.course.student.lab import hand_out

HEAD = """
from types import SimpleNamespace
import sympy as sp
from cogwork.checks import Expression, Mistake, Number
from cogwork.problems import Problem, family
"""
# `speed` is an answer of two families, and a symbol of the third.
GEARS = """
@family("01-speed", "A speed", "warm-up")
def speed(draw):
    n, w = draw.whole("n", 3, 900), draw.whole("w", 2, 900, "rad/s")
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text y="20">{n.text}</text></svg>'
    return Problem(
        f"A gearbox has {n} and {w}.\\n\\nFind `speed`.",
        figure=SimpleNamespace(svg=svg, alt="A gearbox"),
        nudge=["Think.", "SECOND STEP"],
        solution=[("SAID ALOUD", "speed = n * w")],
        speed=Number(n * w, "rad/s", mistakes=[Mistake("divided", w / n, "SECRET HINT")]),
    )

@family("01-sum", "A sum", "examination", structural=True)
def total(draw):
    a = draw.whole("a", 3, 9000)
    return Problem(
        f"Find `speed`, one more than {a}.", nudge="Add.",
        solution=[("Add.", "speed = a + 1")], speed=Number(a + 1),
    )
"""
SPRINGS = """
v = sp.Symbol("v", positive=True)

@family("02-formula", "A formula", symbols={"speed": v})
def formula(draw):
    k = int(draw.whole("k", 2, 9000))
    return Problem(
        f"Find `drag`, {k} times `speed`.", nudge="Multiply.",
        solution=[("Multiply.", f"drag = {k} * speed")], drag=Expression(k * v),
    )
"""
CLASS = {"jdoe7": "Jane Doe", "zoe.m": "Zoë Müller", "00417": "Wei Chen"}
ASSIGN = ("assign", "midterm", 1, 2, "--problems", 3, "--roster", "class.csv")


def write_roster(students):
    rows = [f"{id},{name},{id}@example.edu" for id, name in students.items()]
    Path("class.csv").write_text("\n".join(["id,name,email", *rows]), encoding="utf-8")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch, repository):
    course = Course(tmp_path.resolve() / "a course")
    for lesson, source in {"01_gears": GEARS, "02_springs": SPRINGS}.items():
        (course.solutions / lesson).mkdir(parents=True)
        (course.solutions / lesson / "problems.py").write_text(HEAD + source, encoding="utf-8")
    shutil.copy(repository / "nbgrader_config.py", course.config)
    monkeypatch.chdir(course.root)
    write_roster(CLASS)
    yield course
    sitting.own_problems.clear()


@pytest.fixture
def cogwork(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return SimpleNamespace(code=stop.value.code, text="".join(capsys.readouterr()))

    return run


def stored(course):
    return {path: path.read_bytes() for path in course.assigned.glob("*/seats/*")}


def unpacked(course, name="set.zip"):
    """A student's course, after `cogwork lab` has copied the zip's set to work/."""
    student = Course(course.root.parent / "student")
    with zipfile.ZipFile(course.root / name) as archive:
        archive.extractall(student.root, [n for n in archive.namelist() if n[:8] == "lessons/"])
    return student, hand_out(student)


def shown_to(capsys, student_id, code=""):
    sign_in("50", student_id, code)
    show_problem("50-01-speed")
    return capsys.readouterr().out


def first_line(course, student_id):
    problem_set = read_set(course, "midterm")
    return problem_set.problems(problem_set.seat_of(student_id))[0]["prompt"].split("\n")[0]


def test_each_student_has_problems_of_their_own_from_a_private_secret(cogwork, course):
    result = cogwork(*ASSIGN)
    assert result.code == 0 and "Back up assigned/" in result.text
    made = read_set(course, "MidTerm")
    assert made.points == {"50-01-speed": 1, "50-01-sum": 3, "50-02-formula": 2}
    assert len({first_line(course, id) for id in CLASS}) == 3 and len(made.spare_seats) == 10
    assert [made.seat_of(id) for id in (" JDOE7", "zoe.m@example.edu", "417")] == [0, 1, None]
    assert (course.assigned / ".gitignore").read_text() == "*\n"
    if os.name == "posix":
        assert stat.S_IMODE((course.assigned / "secret.txt").stat().st_mode) == 0o600
    assert make_set(course, "final exam", ["1"]).lesson_name == "51_final_exam"


def test_draws_follow_from_the_secret_and_the_name(course):
    def prompts(name):
        problems = make_set(course, name, ["1", "2"]).problems(0)
        shutil.rmtree(course.assigned / name)
        return [posed["prompt"] for posed in problems]

    first = prompts("quiz")
    assert prompts("quiz") == first != prompts("other")
    (course.assigned / "secret.txt").unlink()
    assert prompts("quiz") != first


def test_assigning_again_needs_neither_secret_nor_family(cogwork, course):
    cogwork(*ASSIGN, "--zip", "set.zip")
    before = stored(course), (course.root / "set.zip").read_bytes()
    (course.assigned / "secret.txt").unlink()
    (course.solutions / "01_gears" / "problems.py").unlink()
    write_roster(dict(reversed(CLASS.items())))
    assert cogwork(*ASSIGN, "--zip", "set.zip").code == 0
    assert (stored(course), (course.root / "set.zip").read_bytes()) == before
    assert cogwork("assign", "midterm", "--pick", "sum=7.5").code == 0
    assert list(read_set(course, "midterm").points.values()) == [1, 7.5, 2]
    for other in (["1"], ["--problems", 2], ["--pick", "01-other"]):
        result = cogwork("assign", "midterm", *other)
        assert result.code == 2 and "choose another name" in result.text
    assert stored(course) == before[0]


def test_an_interrupted_run_is_finished_by_the_next(cogwork, course, monkeypatch):
    write_seat = drawing.write_seat

    def interrupted(folder, seat, problems):
        if seat == 4:
            raise KeyboardInterrupt
        write_seat(folder, seat, problems)

    with monkeypatch.context() as patch:
        patch.setattr(drawing, "write_seat", interrupted)
        assert cogwork(*ASSIGN).code == 130
    begun = stored(course)
    assert cogwork(*ASSIGN).code == 0
    assert len(begun) == 4 and len(stored(course)) == 13 and begun.items() < stored(course).items()


@pytest.mark.slow
def test_a_pool_draws_what_one_process_does(cogwork, course, monkeypatch):
    cogwork(*ASSIGN)
    alone = stored(course)
    shutil.rmtree(course.assigned / "midterm")
    monkeypatch.setattr(drawing, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(drawing, "_cores", lambda: 2)
    assert cogwork(*ASSIGN).code == 0 and stored(course) == alone


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["2", "1"], "taken for a lesson"),
        (["01_Gears", "1"], "taken for a lesson"),
        (["../up", "1"], "cannot name a set's folder"),
        (["secret.txt", "1"], "cannot name a set's folder"),
        (["quiz"], "Name the lessons"),
        (["quiz", "9"], "no lesson '9'"),
        (["quiz", "1", "--problems", "3"], "cannot repeat"),
        (["quiz", "1", "--pick", "sum", "--pick", "01-sum"], "picked twice"),
        (["quiz", "1", "--pick", "formula"], "Choose from: 01-speed, 01-sum"),
        (["quiz", "1", "--pick", "sum=nan"], "points above zero"),
        (["quiz", "1", "--zip", "class.csv"], "Choose another name"),
        (["quiz", "1", "--paper", "class.csv"], "must end in .html"),
        (["quiz", "1", "--paper", "a.html", "--paper-solutions", "a.html"], "Two options"),
        (["quiz", "1", "--solved", "lessons/solved"], "inside lessons/"),
    ],
)
def test_a_slip_is_named_and_assigns_nothing(cogwork, course, arguments, said):
    result = cogwork("assign", *arguments)
    assert result.code == 2 and said in result.text and not stored(course)


def test_two_students_cannot_share_an_id(cogwork):
    write_roster(CLASS | {"JDoe7": "John Doe"})
    assert "Rows 2 and 5" in cogwork(*ASSIGN).text


def test_families_are_listed_and_spread_with_structural_ones_first(cogwork, course):
    listed = cogwork("assign", "--list", 1).text
    assert re.search(r"01-sum +examination +3 +structure +A sum", listed) and "02-" not in listed
    assert "02-formula" in cogwork("assign", "--list").text and not course.assigned.exists()
    assert list(make_set(course, "a", ["1", "2"], 2).points) == ["50-01-sum", "50-02-formula"]
    picked = make_set(course, "b", ["1", "2"], 2, ["formula=5"])
    assert list(picked.points.items()) == [("51-02-formula", 5), ("51-01-sum", 3)]


def test_the_zip_gives_nothing_away(cogwork, course):
    cogwork(*ASSIGN, "--zip", "set.zip")
    with zipfile.ZipFile("set.zip") as archive:
        sent = {n: archive.read(n) for n in archive.namelist() if not n.startswith("source_lib")}
    notebook, seats = (sent[n] for n in sorted(sent) if n.startswith(("lessons", "assigned")))
    nbformat.validate(nbformat.reads(notebook, 4))
    with zipfile.ZipFile(BytesIO(seats)) as archive:
        decoded = [keys.decode(archive.read(name).decode()) for name in archive.namelist()]
    text = notebook.decode() + json.dumps(decoded, ensure_ascii=False)
    secret = (course.assigned / "secret.txt").read_text().strip()
    assert len(decoded) == 14 and "A gearbox has" in text
    hidden = [secret, "jdoe7", "zoe.m", '"00417"', *CLASS.values(), "SECRET HINT", "SAID ALOUD"]
    hidden += ["SECOND STEP", "n * w", '"right"', '"givens"', '"mistakes"', '"numbers"']
    assert [word for word in hidden if word in text] == []


def test_an_id_leads_to_its_own_problems_and_a_mistyped_one_to_none(
    cogwork, course, monkeypatch, capsys
):
    cogwork(*ASSIGN, "--zip", "set.zip")
    student, _ = unpacked(course)
    monkeypatch.chdir(student.work / "50_midterm")
    for id in [*CLASS, " JDoe7 ", "zoe.m@example.edu"]:
        assert first_line(course, id) in shown_to(capsys, id)
    for id, said in [("jdoe8", "not on the class list"), ("...", "Enter your id"), (..., "Enter")]:
        with pytest.raises(NotPassed, match=said):
            sign_in("50", id)
    with pytest.raises(NotPassed, match="does not know your id"):
        show_problem("50-01-speed")
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert shown_to(capsys, "nobody") == ""


def test_late_students_use_the_old_zip_until_the_spares_run_out(
    cogwork, course, monkeypatch, capsys
):
    cogwork(*ASSIGN, "--zip", "set.zip")
    student, _ = unpacked(course)
    before = stored(course)
    write_roster({f"late{n}": "Late" for n in range(11)} | {"jdoe7": "Jane Doe"})
    said = cogwork(*ASSIGN, "--zip", "new.zip").text
    codes = dict(re.findall(r'(late\d+) +late_code = "(\w+)"', said))
    assert len(codes) == 10 and "from now on: late10." in said
    assert before.items() < stored(course).items()
    assert read_set(course, "midterm").seat_of("zoe.m") == 1

    monkeypatch.chdir(student.work / "50_midterm")
    assert first_line(course, "late3") in shown_to(capsys, "Late3", codes["late3"].upper())
    with pytest.raises(NotPassed, match="does not go with"):
        sign_in("50", "late4", codes["late3"])
    with pytest.raises(NotPassed, match="late code"):
        sign_in("50", "late10")
    _, (handout,) = unpacked(course, "new.zip")
    assert not handout.outdated and first_line(course, "late10") in shown_to(capsys, "late10")


def test_a_family_that_has_changed_its_names_gets_no_new_seats(cogwork, course):
    cogwork(*ASSIGN)
    path = course.solutions / "02_springs" / "problems.py"
    path.write_text(path.read_text().replace("drag", "force"))
    write_roster({f"late{n}": "Late" for n in range(11)})
    assert "02-formula now has other answers" in cogwork(*ASSIGN).text
    assert list(read_set(course, "midterm").students) == list(CLASS)


def test_solved_notebooks_stay_in_their_folder_and_replace_no_work(cogwork, course):
    write_roster({"jdoe7": "Jane Doe", '../21/7"': "Odd One"})
    for _ in range(2):
        assert cogwork(*ASSIGN, "--solved", "solved").code == 0
    folders = sorted(path.parent.name for path in course.root.glob("solved/*/midterm.ipynb"))
    assert folders == ["%2E.%2F21%2F7%22", "jdoe7"]
    path = course.root / "solved" / "jdoe7" / "midterm.ipynb"
    cells = {cell.id: cell for cell in nbformat.read(path, 4).cells}
    assert cells["50-student"].source.startswith('student_id = "jdoe7"')
    shown = cells["50-01-speed-problem"].outputs[0].data["text/markdown"]
    assert first_line(course, "jdoe7") in shown
    path.write_text("mine")
    assert cogwork(*ASSIGN, "--solved", "solved").code == 2 and path.read_text() == "mine"


def test_the_paper_has_a_copy_for_each_student(cogwork, course):
    write_roster(CLASS | {"x": "<b>Bold</b>"})
    for _ in range(2):
        assert cogwork(*ASSIGN, "--paper", "p.html", "--paper-solutions", "s.html").code == 0
    paper, solutions = (
        BeautifulSoup((course.root / name).read_bytes(), "html.parser")("article")
        for name in ("p.html", "s.html")
    )
    assert [copy.select_one(".owner b").text for copy in paper] == [*CLASS, "x"]
    assert "<b>Bold</b>" in paper[3].text and "SAID ALOUD" not in str(paper)
    assert paper[0].math and paper[0].img["src"].startswith("data:image/svg+xml")
    for copy, solved in zip(paper, solutions, strict=True):
        n, w = map(int, re.search(r"= (\d+) and .*= (\d+) rad/s", copy.text).groups())
        assert f"speed = {float(f'{n * w:.4g}'):g} rad/s" in solved.text


@pytest.mark.slow
def test_a_student_runs_all_and_sees_how_they_stand(cogwork, course, monkeypatch):
    cogwork(*ASSIGN, "--zip", "set.zip", "--solved", "solved")
    student, _ = unpacked(course)
    monkeypatch.chdir(student.root)
    untouched = cogwork("check")
    assert untouched.code == 1 and "Enter your id" in untouched.text

    mine = student.working_copy("50_midterm")
    notebook = nbformat.read(course.root / "solved" / "zoe.m" / "midterm.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": mine.parent}}).execute()
    assert notebook.cells[-1].outputs[0].data["text/plain"].startswith("3 of 3 well formed.")
    assert "graded: 1, 2, 3." in notebook.cells[-1].outputs[0].data["text/plain"]
    nbformat.write(notebook, mine)
    (standing,) = standings(student)
    assert standing.is_for_credit and [step.status for step in standing.steps] == ["formed"] * 3
    checked = cogwork("check")
    assert checked.code == 0 and "3 formed" in checked.text and "Hand in" not in checked.text


@pytest.mark.slow
def test_stock_nbgrader_grades_a_set_without_a_roster(cogwork, course):
    cogwork("assign", "homework", 1, 2, "--zip", "set.zip")
    made, stock = read_set(course, "homework"), course.assigned / "homework" / "nbgrader"
    student, _ = unpacked(course)
    handed_in = shutil.copytree(student.work, stock / "submitted" / "ann") / "50_homework"
    notebook = nbformat.read(handed_in / "50_homework.ipynb", 4)
    solved = {cell.id: cell.source for cell in notebooks.solved_notebook(made, 0, "").cells}
    for cell in notebook.cells:
        cell.source = "speed = -1" if cell.id == "50-01-sum" else solved[cell.id]
    nbformat.write(notebook, handed_in / "50_homework.ipynb")
    for step in ("generate_assignment", "autograde"):
        subprocess.run(
            [sys.executable, "-m", "nbgrader", step, "50_homework"], cwd=stock, check=True
        )
    with Gradebook(f"sqlite:///{stock / 'gradebook.db'}", "cogwork") as book:
        submission = book.find_submission("50_homework", "ann")
        assert (submission.score, submission.max_score) == (3, 6)
    released = nbformat.read(Course(stock).released("50_homework"), 4).cells
    blank = notebooks.blank_notebook(made).cells
    assert [(c.source, c.metadata) for c in released] == [(c.source, c.metadata) for c in blank]
    assert "cannot take a roster" in cogwork("assign", "homework", "--roster", "class.csv").text
