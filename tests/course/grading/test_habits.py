"""Right work, done as students really do it, through `cogwork grade` and `cogwork check`."""

import csv
import html
import random
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_output

from cogwork.course.layout import Course

from .slips import Editor

pytestmark = pytest.mark.slow

COURSE = Course(Path(__file__).resolve().parents[3])
HELPERS = "def reflect_it(J, n):\n    return J / n**2\n"
SECONDS = 12
CASES = defaultdict(dict)


@dataclass
class Case:
    change: object
    loses: set
    status: str
    says: str


def case(lesson, loses=(), status="graded", says=""):
    """Register a change to a solved lesson. It may return files to hand in beside the notebook."""

    def register(change):
        CASES[lesson][change.__name__] = Case(change, set(loses), status, says)

    return register


def solved(number):
    name = COURSE.lesson(number)
    edit = Editor(nbformat.read(COURSE.released(name), 4))
    for cell in nbformat.read(COURSE.master(name), 4).cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            lines = cell.source.partition("**Rubric")[0].split("\n")
            edit.swap(cell.id, "\n".join(line for line in lines if "###" not in line))
    return edit


def saw(edit, exercise, status="passed"):
    """Save the verdict that the student's own check showed."""
    record = {"cogwork": {"exercise": exercise, "status": status, "message": "", "mistake": ""}}
    edit[f"{exercise}-check"].outputs = [new_output("display_data", {}, metadata=record)]


def rewrite(edit, name, old, new):
    assert old in edit[name].source
    edit.swap(name, edit[name].source.replace(old, new))


def prefix(edit, name, lines):
    edit.swap(name, f"{lines}\n{edit[name].source}")


def uses_helper(edit, first_lines="from helpers import reflect_it"):
    rewrite(edit, "04-equivalent", "0.20 / n_mesh**2", "reflect_it(0.20, n_mesh)")
    prefix(edit, "04-equivalent", first_lines)


@case("04")
def helper_module_handed_in(edit):
    uses_helper(edit)
    return {"helpers.py": HELPERS}


@case("04")
def own_files_replace_nothing(edit):
    edit.add("04-setup", "import sys\nsys.path.insert(0, '.')", offset=0)
    prefix(edit, "04-heat", "import pint\nassert 'svg' in open('drive.svg').read()\npint.Unit")
    return dict.fromkeys(["sympy.py", "pint.py", "cogwork/__init__.py", "drive.svg"], "1 / 0")


@case("04", ["04-equivalent"], "review", "No module named 'helpers'")
def helper_module_forgotten(edit):
    uses_helper(edit)


@case("04", says="No module named 'not_installed'")
def unused_missing_package(edit):
    edit.add("04-setup", "import not_installed as pd\nfrom math import sqrt", offset=0)
    rewrite(edit, "04-predict", "(0.58 / 0.028) ** 0.5", "sqrt(0.58 / 0.028)")


@case("04", ["04-jump"], says="not_installed")
def a_wrong_answer_is_not_blamed_on_an_unused_package(edit):
    edit.add("04-setup", "import not_installed, math", offset=0)
    rewrite(edit, "04-predict", "(0.58 / 0.028) ** 0.5", "math.sqrt(0.58 / 0.028)")
    edit.swap("04-jump", 'error_on_halving = "a"')


@case("04", ["04-predict"], "review", "No module named 'not_installed'")
def missing_package_really_used(edit):
    edit.add("04-setup", "import not_installed as pd\n\ndef root(x):\n    return pd.sqrt(x)")
    rewrite(edit, "04-predict", "(0.58 / 0.028) ** 0.5", "root(0.58 / 0.028)")


@case("04", ["04-rates"], "review", "No module named 'not_installed'")
def missing_package_inside_a_function(edit):
    rewrite(edit, "04-rates", "    theta, omega", "    import not_installed\n    theta, omega")


@case("04", ["04-heat"], "review", "FileNotFoundError")
def a_stale_value_after_a_missing_file(edit):
    rewrite(
        edit,
        "04-heat",
        "heat_in_all = 0.5",
        "share = 1\nshare = np.loadtxt('C:/me/half.txt')\nheat_in_all = share",
    )


@case("04", ["04-heat"])
def an_import_that_failed_for_the_student_too(edit):
    rewrite(edit, "04-heat", "heat_in_all = 0.5", "import nunpy\nheat_in_all = nunpy.sqrt(0.25)")
    edit["04-heat"].outputs = [new_output("error", ename="ModuleNotFoundError", evalue="")]


@case("04", ["04-heat"], "review", "NameError")
def a_variable_from_a_deleted_cell(edit):
    rewrite(edit, "04-heat", "heat_in_all = 0.5", "heat_in_all = half")
    edit["04-heat"].execution_count = 31


@case("04", ["04-map-back"], "review", "shows this answer as right")
def stray_line_after_passing(edit):
    edit["04-map-back"].source += "\nthis is what I got :)"
    saw(edit, "04-map-back")


@case("04", ["04-equivalent"], "review", "shows this answer as right")
def helper_corrected_at_the_bottom(edit):
    uses_helper(edit, "")
    edit.add("04-setup", HELPERS.replace("**2", ""))
    edit.add(edit.cells[-1].id, HELPERS)
    saw(edit, "04-equivalent")


@case("04", ["04-jump"], "review", "shows this answer as right")
def a_saved_verdict_earns_nothing(edit):
    edit.swap("04-jump", "error_on_halving = ...")
    saw(edit, "04-jump")


@case("04", ["04-heat"], "review", "shows this answer as well formed")
def stray_line_after_a_check_for_credit(edit):
    edit["04-heat"].source += "\nthis is what I got :)"
    saw(edit, "04-heat", "formed")


@case("04", ["04-jump"])
def well_formed_and_wrong(edit):
    edit.swap("04-jump", 'error_on_halving = "a"')
    saw(edit, "04-jump", "formed")


@case("04", status="repaired", says="further down")
def helper_in_a_later_cell(edit):
    uses_helper(edit, "")
    edit.add(edit.cells[-1].id, HELPERS)


@case("04", ["04-heat"], "review", f"over {SECONDS} s")
def a_slow_cell(edit):
    prefix(edit, "04-heat", "import time\ntime.sleep(45)")


@case("04")
def everything_from_numpy(edit):
    edit.add("04-setup", "from numpy import *")


@case("14")
def everything_from_numpy_and_sympy(edit):
    edit.add("14-setup", "from numpy import *")
    edit.add("14-coupling", "from sympy import *", offset=0)


@case("14", says="FileNotFoundError")
def change_to_their_own_folder(edit):
    edit.add("14-setup", "import os\nos.chdir('/Users/me/cogwork')\nG = 9.81")
    rewrite(edit, "14-hold", "9.81", "G")


@case("14")
def data_by_way_of_the_parent_folder(edit):
    paths = ["../14_robot_arm/six_joint_arm.urdf", "../../lessons/14_robot_arm/six_joint_arm.urdf"]
    opening = "\n".join(f"mine = load_urdf({path!r})" for path in paths)
    prefix(edit, "14-hold", f"{opening}\nopen('../10_geared_aba/geared_two_link.urdf').close()")
    rewrite(edit, "14-hold", "-3 *", "-len(mine.coordinates) / 2 *")


def edits_the_example(edit):
    rewrite(edit, "05-flywheel", "6, 0.36", "12, 0.72")


@case("05")
def an_edited_example_used_in_the_answer(edit):
    edits_the_example(edit)
    rewrite(edit, "05-two-stages", "0.72 / (54 / 18 * 80 / 20) ** 2", "J_felt")


@case("05", says="the lesson's version")
def an_example_edited_after_it_was_used(edit):
    edits_the_example(edit)
    rewrite(edit, "05-two-stages", "0.72 / (54 / 18 * 80 / 20) ** 2", "J_felt / 2")
    saw(edit, "05-two-stages")


@case("08")
def a_parallel_function(edit):
    helper = """from numba import njit, prange

@njit(parallel=True)
def inner(a, b):
    total = 0.0
    for i in prange(6):
        total += a[i] * b[i]
    return total
"""
    rewrite(edit, "08-free-joint", "s @ h", "inner(s * 1.0, h)")
    prefix(edit, "08-free-joint", helper)


# Each is a line or two that changes no answer, wherever it stands.
HARMLESS = [
    "import not_installed",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import os\nos.chdir('C:/Users/me/Desktop')",
    "%pip install pandas",
    "!pip install seaborn",
    "%matplotlib widget",
    "%load_ext not_installed",
    "%cd ~/course/nowhere",
    "from math import *",
    "import warnings\nwarnings.warn('careful')",
    "print(open('my notes.txt').read())",
    "open('scratch.txt', 'w').write('a note')",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "mask = 5 ^ 3",
    "import sys\nprint('so far so good', file=sys.stderr)",
]
# And these, in a cell of their own.
SCRATCH = [
    "from numpy import *",
    "1 / 0",
    "this is my note",
    "name = input('Your name? ')",
    "float, print = float, 3\ndel print",
    "%%time\nimport math",
    "np.pi?",
]


def habits(seed):
    def change(edit):
        chance = random.Random(seed)
        marked = [c for c in edit.cells if c.cell_type == "code" and "nbgrader" in c.metadata]
        answers = [cell.id for cell in marked if cell.metadata.nbgrader.solution]
        others = [cell.id for cell in marked if not cell.metadata.nbgrader.solution]
        for line in chance.sample(HARMLESS, 4):
            name = chance.choice(answers)
            parts = [line, edit[name].source]
            edit.swap(name, "\n".join(chance.sample(parts, 2)))
        for source in chance.sample(HARMLESS + 2 * SCRATCH, 4):
            edit.add(chance.choice(answers + others), source, offset=chance.randrange(2))
        edit.copy(chance.choice(answers))
        edit.remove(chance.choice(others))
        if chance.random() < 0.3:
            edit.strip(ids=chance.random() < 0.5)

    change.__name__ = f"habits_{seed}"
    return change


for seed, number in enumerate(["04", "05", "08", "14"] * 3):
    case(number, status="repaired")(habits(seed))


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    """`outcome(lesson)` hands in all its cases as one class, to both commands."""

    def cogwork(*arguments):
        command = [sys.executable, "-m", "cogwork", *arguments, "--timeout", str(SECONDS)]
        done = subprocess.run(command, cwd=COURSE.root, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return done.stdout

    @cache
    def run(number):
        folder = tmp_path_factory.mktemp(number)
        for name, each in CASES[number].items():
            edit = solved(number)
            files = {"work.ipynb": None, **(each.change(edit) or {})}
            files["work.ipynb"] = nbformat.v4.writes(edit.notebook)
            for path, text in files.items():
                (path := folder / "class" / name / path).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
        summary = cogwork("grade", number, folder / "class", "--out", folder / "out")
        with (folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = {row["student"]: row for row in csv.DictReader(file)}
        _, *parts = re.split(r"(?m)^.*class.(\w+).work\.ipynb$", cogwork("check", folder / "class"))
        return folder / "out", summary, rows, dict(zip(parts[::2], parts[1::2], strict=True))

    return run


@pytest.mark.parametrize(("number", "name"), [(n, name) for n in CASES for name in CASES[n]])
def test_no_point_is_lost_in_silence(outcome, optional_module, number, name):
    if number == "08":
        optional_module("numba")
    wanted, (out, summary, rows, checked) = CASES[number][name], outcome(number)
    row, lesson = rows[name], solved(number)
    lost = sum(lesson[f"{exercise}-check"].metadata.nbgrader.points for exercise in wanted.loses)
    assert (float(row["max_score"]) - float(row["score"]), row["status"]) == (
        lost,
        wanted.status,
    ), row["note"]
    assert wanted.says in row["note"]
    if wanted.status == "review":
        (page,) = (out / "feedback" / name).iterdir()
        assert wanted.says in html.unescape(page.read_text("utf-8"))
        assert wanted.says in summary.partition(f"review  {name} ")[2].partition("review  ")[0]

    wrong, untried = re.search(r"(\d+) wrong, (\d+) not tried", checked[name]).groups()
    assert int(wrong) + int(untried) == len(wanted.loses), checked[name]
