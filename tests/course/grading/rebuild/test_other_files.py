"""What is handed in with a notebook: helpers, data, exports, and other lessons."""

import html
import json

import nbformat
import pytest

from cogwork.course.grading.collect import beside
from cogwork.course.grading.collect.intake import collect, from_disk
from cogwork.course.grading.model import WrongLesson
from cogwork.course.grading.rebuild.choosing import rebuild
from cogwork.course.grading.rebuild.other_lessons import has_work
from cogwork.course.layout import Course

from ..collect.test_intake import zipped
from ..slips import HOIST, WHY, Editor, hand_in

PLACEHOLDER = "*Double-click here and write your answer.*"


def saved(notebook):
    return json.dumps(notebook).encode()


@pytest.fixture
def graded(lesson, tmp_path):
    def run(files):
        (tmp_path / "class.zip").write_bytes(zipped(files))
        with collect(tmp_path / "class.zip") as (submission,):
            return rebuild(lesson, submission)

    return run


@pytest.mark.parametrize("zips", [0, 1, 2])
@pytest.mark.parametrize("student", ["ada", "Ada_7_assignsubmission_file"])
def test_own_files_lie_where_they_did(graded, worked, student, zips):
    own = {"helpers.py": b"a", "gears/__init__.py": b"b", "../shared.csv": b"c"}
    files = {f"c/work/02_reflection/{name}": data for name, data in own.items() if name[0] != "."}
    files |= {"c/work/shared.csv": b"c", "c/work/02_reflection/x.ipynb": saved(worked())}
    others = ["far.py", "work/02_reflection/hoist.svg", "work/02_reflection/practice.key"]
    files |= {f"c/{name}": b"x" for name in [*others, "work/03_couplings/a.svg"]}
    for _ in range(zips):
        files = {"all.zip": zipped(files)}
    rebuilt = graded({f"{student}/{name}": data for name, data in files.items()})
    assert (rebuilt.own_files, rebuilt.status, rebuilt.notes) == (own, "graded", ())


def test_the_courses_files_are_not_the_students(graded, worked):
    names = ["start.py", "source_lib/cogwork/a.py", "docs/a.md", "lessons/02_x/a.svg", "mine.py"]
    files = {f"ada/{name}": b"x" for name in names} | {"ada/work/x.ipynb": saved(worked())}
    assert graded(files).own_files == {"../mine.py": b"x"}


def test_canvas_gives_the_latest_upload_its_name_back(graded, worked):
    notebook = saved(worked({HOIST: "tau_lift = len(open('run-1.csv').read())"}))
    files = {"9_x.ipynb": notebook, "99_helpers.py": b"old", "100_helpers-1.py": b"new"}
    files["101_run-1.csv"] = b"1"
    rebuilt = graded({f"ada_101_9{name}": data for name, data in files.items()})
    assert rebuilt.own_files == {"helpers.py": b"new", "run-1.csv": b"1"}


@pytest.mark.parametrize("limit", ["MAX_OWN_FILE_BYTES", "MAX_OWN_BYTES", "MAX_OWN_FILES"])
@pytest.mark.parametrize("named", [False, True])
def test_a_file_past_a_limit_is_noted_if_it_is_used(graded, worked, monkeypatch, limit, named):
    monkeypatch.setattr(beside, limit, 1)
    notebook = worked({HOIST: "from a import tau_lift" + "\nopen('big.csv')" * named})
    rebuilt = graded({"ada/x.ipynb": saved(notebook), "ada/a.py": b"1", "ada/big.csv": b"12"})
    assert (rebuilt.own_files, rebuilt.status) == ({"a.py": b"1"}, "graded")
    assert ["big.csv" in note for note in rebuilt.notes] == [True] * named


def test_from_disk(lesson, worked, write, tmp_path):
    path = write(tmp_path / "x.ipynb", worked({HOIST: "from zz.gears import tau_lift", WHY: ""}))
    (tmp_path / "zz").mkdir()
    for name in ["zz/gears.py", "tax.pdf", "hoist.svg", *(f"{n}.csv" for n in range(300))]:
        (tmp_path / name).write_bytes(b"1")
    rebuilt = rebuild(lesson, from_disk(path))
    assert (rebuilt.status, len(rebuilt.own_files)) == ("graded", 200)
    assert "zz/gears.py" in rebuilt.own_files


@pytest.mark.parametrize("name", ["work.json", "work.txt", "work"])
def test_a_renamed_notebook_counts(graded, lesson, worked, name):
    rebuilt = graded({"ada/x.ipynb": saved(lesson.blank), f"ada/{name}": saved(worked())})
    assert all(rebuilt.answers.values()) and not rebuilt.doubts and not rebuilt.own_files
    older = saved(worked({HOIST: "tau_lift = 1"}))
    rebuilt = graded({"ada_1_90001_x.ipynb": older, f"ada_1_90002_{name}": saved(worked())})
    assert (rebuilt.answers[HOIST], rebuilt.doubts) == (Editor(worked())[HOIST].source, ())


def exported(notebook, suffix):
    if suffix == "html":
        return "\n".join(f"<pre>{html.escape(cell.source)}</pre>" for cell in notebook.cells)
    texts = (
        c.source if c.cell_type == "code" else "# " + c.source.replace("\n", "\n# ")
        for c in notebook.cells
    )
    return "\n\n".join(texts)


@pytest.mark.parametrize("suffix", ["html", "py", "md"])
@pytest.mark.parametrize("missing", [None, HOIST, "02-whole-load", WHY])
def test_an_export_needs_a_look_only_if_it_has_more(graded, lesson, worked, suffix, missing):
    partial = worked({missing: Editor(lesson.blank)[missing].source}) if missing else lesson.blank
    for export, status in ((worked(), "review"), (partial, "graded")):
        rebuilt = graded(
            {"ada/x.ipynb": saved(partial), f"ada/y.{suffix}": exported(export, suffix)}
        )
        assert rebuilt.status == status
        assert [f"y.{suffix}" in doubt for doubt in rebuilt.doubts] == [True] * (export != partial)


@pytest.mark.parametrize(
    ("name", "changes", "status"),
    [
        ("a.pdf", {HOIST: ""}, "review"),
        ("a.pdf", {}, "graded"),
        ("01_ideal_transformer.pdf", {HOIST: ""}, "graded"),
        ("a.docx", {WHY: PLACEHOLDER}, "review"),
        ("IMG_1.JPG", {WHY: PLACEHOLDER}, "review"),
        ("IMG_1.JPG", {HOIST: ""}, "graded"),
        ("hoist.svg", {WHY: PLACEHOLDER}, "graded"),
        ("mine.py", {HOIST: ""}, "review"),
        ("mine.py", {HOIST: "", "02-fan": "from mine import beta_at_1"}, "graded"),
    ],
)
def test_other_files_beside_a_notebook(graded, worked, name, changes, status):
    files = {"ada/x.ipynb": saved(worked(changes)), f"ada/{name}": b"tau_lift = 3"}
    assert graded(files).status == status


def test_other_lessons(lesson, repository):
    course = Course(repository)
    untouched = nbformat.read(course.released("03_couplings"), 4)
    done = nbformat.read(course.master("01_ideal_transformer"), 4)
    with pytest.raises(WrongLesson):
        rebuild(lesson, hand_in(untouched, done))
    assert rebuild(lesson, hand_in(untouched, done, lesson.blank)).other_lessons == {"01"}
    for name in course.lesson_names():
        assert not has_work(nbformat.read(course.released(name), 4)), name
