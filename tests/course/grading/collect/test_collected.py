"""submitted/<user>/<lesson>/, as nbgrader's `collect` leaves it."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.intake import collect

LESSONS = ["01_gears", "02_belts", "50_week_3"]
# Some would pass for a name from Canvas, or for a folder that is nobody's.
USERS = ["ada", "Ada.L@uni.edu", "bo_12_34567_x", "work", "01_cy", "Zoë"]


def submit(root, user, lesson, stamp="2026-10-05 12:00:00.250000 UTC"):
    folder = root / user / lesson
    folder.mkdir(parents=True)
    (folder / f"{lesson}.ipynb").write_text(f"{user} {lesson}", encoding="utf-8")
    (folder / "helpers.py").write_text("")
    (folder / "timestamp.txt").write_text(stamp)
    (folder / "submission_secret.txt").write_text("secret")


@given(
    st.sets(st.tuples(st.sampled_from(USERS), st.sampled_from(LESSONS)), min_size=1),
    st.sampled_from(["folder", "zip", "zip of the folder"]),
)
def test_each_lesson_has_just_those_who_handed_it_in(handed, form):
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "submitted")
        for user, lesson in handed:
            submit(path, user, lesson)
        if form != "folder":
            within = (path, ".") if form == "zip" else (scratch, "submitted")
            path = Path(shutil.make_archive(f"{scratch}/class", "zip", *within))
        for lesson in {lesson for _, lesson in handed}:
            with collect(path, lesson.replace("50_week_3", "Week 3")) as found:
                assert {s.person.student for s in found} == {u for u, l in handed if l == lesson}
                for each in found:
                    (notebook,), (helper,) = each.files, each.beside
                    assert notebook.read().decode() == f"{each.person.student} {lesson}"
                    assert helper.name == f"{lesson}/helpers.py" and not each.refused


@pytest.mark.parametrize(
    ("stamp", "at"),
    [
        ("2026-10-05 12:00:00.250000 UTC", "2026-10-05T12:00:00.250000+00:00"),
        ("2026-10-05 12:00:00.000000 -0700\r\n", "2026-10-05T19:00:00+00:00"),
        ("2026-07-05 12:00:00.000000 CEST", "2026-07-05T12:00:00"),
        ("", ""),
        ("last night", ""),
    ],
)
def test_the_time_is_read_or_else_left_unknown(tmp_path, stamp, at):
    submit(tmp_path, "ada", "01_gears", stamp)
    with collect(tmp_path, "01_gears") as (ada,):
        assert ada.delivery.at == at and len(ada.files) == 1


def test_work_added_by_hand_is_graded_too(tmp_path):
    submit(tmp_path, "ada", "01_gears")
    for name in ("bo/mailed.ipynb", "cy/01_gears/x.ipynb", "di.ipynb", "ed/02_belts/x.ipynb"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("{}")
    (tmp_path / "roster.csv").write_text("ada")
    with collect(tmp_path, "01_gears") as found:
        assert [s.person.student for s in found if s.files] == ["ada", "bo", "cy", "di"]


@pytest.mark.parametrize(
    ("user", "lesson", "said"),
    [("ada", "02_belts", "nobody's 01_gears"), (".", "ada+01_gears+2026-10-05+x", "hub collect")],
)
def test_the_wrong_folder_is_refused(tmp_path, user, lesson, said):
    submit(tmp_path, user, lesson)
    with pytest.raises(CourseError, match=said), collect(tmp_path, "01_gears"):
        pass
