"""The memory and processor time of Gradescope's autograder, on worked notebooks. Run it as root.

python tests/benchmarks/gradescope.py [LESSON ...]
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from cogwork.course.gradescope.packing import write_autograder
from cogwork.course.gradescope.settings import Settings
from cogwork.course.grading.platforms.roster import read_roster
from cogwork.course.layout import Course
from cogwork.course.sets.assigning import make_set
from cogwork.course.sets.notebooks import solved_notebook

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/course/gradescope"))
import stand_in  # noqa: E402

# Cells that a student might add at the top of a lesson, to make it heavier.
ADDED = {
    "08_articulated_body": {
        "with Numba": "import numba, numpy as np\n@numba.njit(parallel=True)\n"
        "def total(x):\n    return (x @ x).sum()\ntotal(np.eye(6))",
        "with a memory hog": "hog = []\nwhile True:\n    hog.append(bytearray(10**6))",
    },
    "14_robot_arm": {
        "with Robot.compile()": "from cogwork.robots import load_urdf\n"
        "load_urdf('six_joint_arm.urdf').compile(quiet=True)"
    },
}


def cases(top):
    course = Course(ROOT)
    for name in course.lessons_meant(sys.argv[1:]) or course.master_names():
        for label, source in {"": "", **ADDED.get(name, {})}.items():
            notebook = stand_in.worked(course, name)
            notebook.cells[1:1] = [nbformat.v4.new_code_cell(source)] if source else []
            yield f"{name} {label}", course, name, notebook
    course = Course(top / "course")
    course.root.mkdir()
    for name in ("solutions", "lessons", "nbgrader_config.py"):
        (course.root / name).symlink_to(ROOT / name)
    (top / "class.csv").write_text("email\nada@example.edu\n")
    roster = read_roster(top / "class.csv")
    exam = make_set(course, "exam", ["4", "8", "11", "14"], 8, roster=roster)
    yield "a set of 8 problems", course, "exam", solved_notebook(exam, 0, "ada@example.edu")


def main(top):
    top.chmod(0o755)
    print(f"{'':42}{'score':>10}{'PSS, MB':>9}{'RSS, MB':>9}{'clock, s':>10}")
    for index, (label, course, name, notebook) in enumerate(cases(top)):
        folder, archive = top / f"autograder{index}", top / f"{name}.zip"
        if not archive.exists():
            write_autograder(course, name, archive, Settings())
        stand_in.unpack(archive, folder)
        if not index:
            stand_in.install(folder / "source", top / "opt")
        nbformat.write(notebook, folder / "submission/work.ipynb")
        ran = stand_in.run(folder, top / "opt", look_seconds=0.03)
        tests = ran.results.get("tests", ())
        score = f"{ran.results['score']:g} of {sum(test.get('max_score', 0) for test in tests):g}"
        notes = " ".join(test["output"] for test in tests if "score" not in test)
        seconds = ran.results.get("execution_time", "")
        print(f"{label:42}{score:>10}{ran.pss:9}{ran.rss:9}{seconds:10}  {notes}", flush=True)


if __name__ == "__main__":
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("This needs root on Linux, as Gradescope has it.")
    with TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
