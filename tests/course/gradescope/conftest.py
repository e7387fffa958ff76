"""A course with the set `quiz`, in which ada and bob each have one problem."""

import shutil

import pytest

from cogwork.course.grading.platforms.roster import read_roster
from cogwork.course.layout import Course
from cogwork.course.sets.assigning import make_set

FAMILY = """
from cogwork.checks import Mistake, Number
from cogwork.problems import Problem, family


@family("01-product", "A product")
def product(draw):
    a, b = draw.whole("a", 1000, 9999), draw.whole("b", 100, 999)
    return Problem(
        f"Multiply {a} by {b}, as `both`.",
        nudge="Think.",
        solution=[("A worked step.", "both = a * b")],
        both=Number(a * b, mistakes=[Mistake("added", a + b, "Do <b>not</b> add them.")]),
    )
"""


@pytest.fixture(scope="module")
def quiz_course(tmp_path_factory, repository):
    course = Course(tmp_path_factory.mktemp("course").resolve())
    shutil.copy(repository / "nbgrader_config.py", course.config)
    for path, text in {
        course.solutions / "01_gears/problems.py": FAMILY,
        course.assigned / "secret.txt": "0123456789abcdef" * 4,
        course.root / "class.csv": "id,name\nada,Ada King\nbob,Bob Ray\n",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    make_set(course, "quiz", ["1"], 1, roster=read_roster(course.root / "class.csv"))
    return course
