"""Time `cogwork assign` as the class grows, and grading a set against grading lessons.

python tests/benchmarks/assigning.py [CLASS_SIZE ...]
"""

import csv
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
LESSONS = ("02_reflection", "07_spatial_vectors", "14_robot_arm")
PROBLEMS = 10
MOST_GRADED = 30


def timed(course, *arguments):
    command = [sys.executable, "-m", "cogwork", *map(str, arguments)]
    began = time.perf_counter()
    result = subprocess.run(command, cwd=course, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    return time.perf_counter() - began


def assign(course, name, size, *options):
    (course / "roster.csv").write_text("id\n" + "\n".join(f"s{n:04}" for n in range(size)))
    lessons = [path.parent.name for path in course.glob("solutions/*/problems.py")]
    arguments = [name, *lessons, "--problems", PROBLEMS, "--roster", "roster.csv", *options]
    return timed(course, "assign", *arguments)


def grade(course, name, folder):
    seconds = timed(course, "grade", name, folder, "--out", f"{folder}-graded", "--jobs", 2)
    with (course / f"{folder}-graded" / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    least = min(float(row["score"]) for row in rows)
    print(f"| {name} | {len(rows)} | {seconds:.1f} s | {least:g} of {rows[0]['max_score']} |")


def hand_in(course, lesson, size):
    """Write the master's answers as the work of a class, and return the folder's name."""
    master = (course / "solutions" / lesson / f"{lesson}.ipynb").read_text(encoding="utf-8")
    for number in range(size):
        path = course / f"work-{lesson}" / f"s{number:04}" / f"{lesson}.ipynb"
        path.parent.mkdir(parents=True)
        own = master.replace("### BEGIN SOLUTION", f"# Student {number}")
        path.write_text(own.replace("### END SOLUTION", ""), encoding="utf-8")
    return f"work-{lesson}"


def main(sizes):
    with TemporaryDirectory() as folder:
        course = Path(folder)
        for part in ("solutions", "lessons"):
            shutil.copytree(ROOT / part, course / part)
        shutil.copy(ROOT / "nbgrader_config.py", course)

        print(
            f"| Students | Assigning {PROBLEMS} problems | A student | The zip |\n|---|---|---|---|"
        )
        for size in sizes:
            seconds = assign(course, f"class{size}", size, "--zip", "set.zip")
            megabytes = (course / "set.zip").stat().st_size / 1e6
            row = f"| {size} | {seconds:.1f} s | {seconds / size:.2f} s | {megabytes:.1f} MB |"
            print(row, flush=True)

        size = min(MOST_GRADED, *sizes)
        assign(course, "midterm", size, "--solved", "set")
        print("\n| Graded | Students | Time | Lowest score |\n|---|---|---|---|")
        grade(course, "midterm", "set")
        for lesson in LESSONS:
            grade(course, lesson, hand_in(course, lesson, size))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [75, 150, 300])
