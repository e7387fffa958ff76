"""A new lesson's name, as people type it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogwork.course.authoring.naming import name_lesson
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    for folder in ["solutions/02_reflection", "solutions/30_cams", "lessons/31_chains"]:
        (course.root / folder).mkdir(parents=True)
    return course


@pytest.mark.parametrize(
    ("typed", "folder", "title"),
    [
        ("belts", "32_belts", "Belts"),
        ("Belt drives", "32_belt_drives", "Belt drives"),
        ("20_belts", "20_belts", "Belts"),
        ("7_belt_drives", "07_belt_drives", "Belt drives"),
        ("35 · V-belts", "35_v_belts", "V-belts"),
        ("35-belts", "35_belts", "Belts"),
        ("solutions/35_belts/", "35_belts", "Belts"),
        ("35_belts.ipynb", "35_belts", "Belts"),
        ("4-bar linkage", "32_4_bar_linkage", "4-bar linkage"),
        ("Große Zahnräder", "32_grosse_zahnrader", "Große Zahnräder"),
        ("Belts–chains", "32_belts_chains", "Belts–chains"),
        (' "Belts"\n& $chains$ ', "32_belts_chains", '"Belts" & chains'),
        ("../belts", "32_belts", "../belts"),
        ("33_cams", "33_cams", "Cams"),
    ],
)
def test_a_name_gives_a_folder_and_a_title(course, typed, folder, title):
    name = name_lesson(course, typed)
    assert (name.folder, name.title) == (folder, title)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2_belts", "solutions/02_reflection already has the number 02"),
        ("31_belts", "lessons/31_chains already has the number 31"),
        ("30_cams", "solutions/30_cams already has"),
        ("Cams", "solutions/30_cams exists already.*cogwork new 32_cams"),
        ("50_belts", "problem sets"),
        *[(typed, "cannot name") for typed in ["", "35", "100_belts", "齿轮", "a" * 61]],
    ],
)
def test_a_name_that_is_taken_or_unusable_is_refused(course, typed, message):
    with pytest.raises(CourseError, match=message):
        name_lesson(course, typed)


def test_a_full_course_says_so(tmp_path):
    for number in range(30, 50):
        (tmp_path / "solutions" / f"{number}_taken").mkdir(parents=True)
    with pytest.raises(CourseError, match="Every number from 30 to 49"):
        name_lesson(Course(tmp_path), "belts")


@given(st.sampled_from(["", "30_", "4_", "41 "]), st.text("aZ09_-./\\ \n\0é٣²齿", max_size=12))
def test_any_name_that_is_accepted_is_a_lessons_with_a_free_number(
    course, tmp_path_factory, start, text
):
    try:
        folder = name_lesson(course, f"{start}{text}x").folder
    except CourseError:
        return
    other = Course(tmp_path_factory.mktemp("other"))
    (other.solutions / folder).mkdir(parents=True)
    assert other.master_names() == [folder]
    assert int(folder[:2]) in set(range(50)) - {2, 30, 31}
