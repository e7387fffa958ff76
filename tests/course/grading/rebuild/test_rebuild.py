"""A damaged notebook is rebuilt to the lesson's cells and the student's answers."""

import random

import nbformat
import pytest

from cogwork.course.authoring.sources import read_lesson
from cogwork.course.grading.model import ADDED, Ungradable
from cogwork.course.grading.rebuild.choosing import rebuild
from cogwork.course.layout import Course

from ..slips import HOIST, PUSH, SLIPS, WHY, Editor, hand_in


def is_added(cell):
    return ADDED in cell.metadata.get("tags", ())


def assert_is_the_lesson(lesson, rebuilt):
    assert not list(nbformat.validator.iter_validate(rebuilt.notebook))
    own = [cell for cell in rebuilt.notebook.cells if not is_added(cell)]
    for cell, blank in zip(own, lesson.blank.cells, strict=True):
        assert cell == {**blank, "source": rebuilt.answers.get(blank.id) or blank.source}


def damaged(worked, name):
    edit = Editor(worked())
    SLIPS[name][0](edit)
    return hand_in(edit.notebook)


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_mended_and_told(lesson, worked, name):
    _, status, note, loses = SLIPS[name]
    rebuilt = rebuild(lesson, damaged(worked, name))
    assert rebuilt.status == status, rebuilt.notes
    assert note in " ".join(rebuilt.notes) if note else not rebuilt.notes
    assert_is_the_lesson(lesson, rebuilt)
    assert {name for name, answer in rebuilt.answers.items() if not answer} <= loses
    assert rebuilt.answers[WHY] == Editor(worked())[WHY].source.strip()


def test_a_notebook_without_the_tally_gets_no_note(lesson, worked):
    notebook = worked()
    assert "tally(" in notebook.cells.pop().source
    assert not rebuild(lesson, hand_in(notebook)).notes


def test_an_earlier_releases_text_is_not_the_students(lesson, worked):
    rebuilt = rebuild(lesson, damaged(worked, "earlier_release"))
    assert not any(map(is_added, rebuilt.notebook.cells))


def test_an_exercise_that_an_earlier_release_lacked_needs_a_look(lesson, worked):
    edit = Editor(worked())
    edit.remove(HOIST), edit.remove(f"{HOIST}-check")
    rebuilt = rebuild(lesson, hand_in(edit.notebook))
    assert (rebuilt.status, rebuilt.answers[HOIST]) == ("review", "")


def test_a_helper_that_shadows_the_lessons_name_from_below_needs_a_look(lesson, worked):
    edit = Editor(worked({HOIST: "tau_lift = 10 / n"}))
    edit.add(f"{HOIST}-check", "n = 5")
    assert rebuild(lesson, hand_in(edit.notebook)).status == "graded"
    for count, cell in enumerate(edit.cells, 1):
        cell["execution_count"] = count
    edit[HOIST].execution_count = 99
    assert rebuild(lesson, hand_in(edit.notebook)).status == "review"


def test_the_halves_of_a_written_answer_are_joined_and_drafts_are_not(lesson, worked):
    edit = Editor(worked({WHY: "The speed is divided by n."}))
    edit.copy(WHY, "The speed is divided by n once.")
    edit.copy(WHY, "Torque crosses too.", offset=2)
    answer = rebuild(lesson, hand_in(edit.notebook)).answers[WHY]
    assert answer == "The speed is divided by n once.\n\nTorque crosses too."


def test_an_answer_typed_into_the_prompt_needs_a_look(lesson, worked):
    edit = Editor(worked({WHY: ""}))
    edit[f"{WHY}-prompt"].source += " Because speed crosses too."
    assert rebuild(lesson, hand_in(edit.notebook)).status == "review"


def shake(edit, exercises, chance):
    """Delete, copy and move cells, and perhaps strip them; the answers themselves survive."""
    for name in chance.sample(sorted(edit.by_id), 12):
        action = chance.choice(["delete", "copy", "move"])
        if action == "copy":
            edit.copy(name)
        elif action == "move" and not (name in exercises and exercises[name].written):
            cell = edit.remove(name)
            edit.cells.insert(chance.randrange(len(edit.cells)), cell)
        elif name not in exercises:
            edit.remove(name)
    if chance.random() < 0.7:
        edit.strip(ids=chance.random() < 0.6)


@pytest.mark.parametrize("seed", range(60))
def test_shuffling_and_stripping_leave_the_answers_the_same(lesson, worked, seed):
    edit = Editor(worked())
    expected = {name: edit[name].source.strip() for name in lesson.tasks}
    shake(edit, lesson.tasks, random.Random(seed))
    rebuilt = rebuild(lesson, hand_in(edit.notebook))
    assert {name: answer.strip() for name, answer in rebuilt.answers.items()} == expected
    assert_is_the_lesson(lesson, rebuilt)


@pytest.mark.slow
def test_every_lesson_clean_untouched_and_stripped(repository):
    course = Course(repository)
    for name in course.lesson_names():
        lesson, edit = read_lesson(course, name), Editor(nbformat.read(course.released(name), 4))
        untouched = rebuild(lesson, hand_in(edit.notebook))
        assert (untouched.status, untouched.notes) == ("graded", ("No exercise was attempted.",))
        master = Editor(nbformat.read(course.master(name), 4))
        for exercise in lesson.tasks:
            lines = master[exercise].source.split("\n")
            edit.swap(exercise, "\n".join(line for line in lines if "###" not in line).strip())
        expected = {exercise: edit[exercise].source for exercise in lesson.tasks}
        clean = rebuild(lesson, hand_in(edit.notebook))
        assert (clean.status, clean.notes, clean.answers) == ("graded", (), expected)
        edit.strip(ids=True)
        stripped = rebuild(lesson, hand_in(edit.notebook))
        assert (stripped.status, stripped.notebook) == ("repaired", clean.notebook), stripped.notes


@pytest.mark.parametrize("stripped", [False, True])
def test_an_untouched_lesson_has_no_answers(lesson, repository, stripped):
    edit = Editor(nbformat.read(Course(repository).released(lesson.name), 4))
    if stripped:
        edit.strip(ids=True)
    rebuilt = rebuild(lesson, hand_in(edit.notebook))
    assert rebuilt.status == ("repaired" if stripped else "graded")
    assert "No exercise was attempted." in rebuilt.notes
    assert rebuilt.notebook == lesson.blank


@pytest.mark.parametrize("step", [1, -1])
def test_the_worked_copy_beats_the_original(lesson, worked, step):
    rebuilt = rebuild(lesson, hand_in(*[worked(), lesson.blank][::step]))
    assert rebuilt.status == "repaired"
    assert all(rebuilt.answers.values())


@pytest.mark.parametrize(("platform", "status"), [("canvas", "repaired"), ("", "review")])
def test_of_two_worked_copies_the_later_counts(lesson, worked, platform, status):
    files = hand_in(worked(), worked({HOIST: "tau_lift = 1"}), platform=platform)
    rebuilt = rebuild(lesson, files)
    assert (rebuilt.status, rebuilt.answers[HOIST]) == (status, "tau_lift = 1")


def test_a_fuller_earlier_copy_is_a_guess(lesson, worked):
    later = worked({HOIST: "tau_lift = 1", PUSH: ""})
    rebuilt = rebuild(lesson, hand_in(worked(), later, platform="canvas"))
    assert rebuilt.status == "review"
    assert "copy0.ipynb was graded" in rebuilt.notes[0]


def test_a_file_that_could_not_be_had_needs_a_look(lesson, worked):
    assert rebuild(lesson, hand_in(lesson.blank, b'{"cells": [')).status == "review"
    assert rebuild(lesson, hand_in(worked(), refused=("big.zip is too big.",))).status == "review"


@pytest.mark.parametrize("stripped", [False, True])
def test_another_lesson_is_refused_or_passed_over(lesson, worked, repository, stripped):
    edit = Editor(nbformat.read(Course(repository).released("03_couplings"), 4))
    if stripped:
        edit.strip(ids=True)
    with pytest.raises(Ungradable, match="copy0.ipynb is lesson 03, not 02_reflection"):
        rebuild(lesson, hand_in(edit.notebook))
    assert rebuild(lesson, hand_in(worked(), edit.notebook)).notes == ()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "No notebook"),
        ([b""], "empty"),
        ([{"cells": []}], "none of the exercises"),
        ([{"cells": [{"cell_type": "code", "source": "x = 1"}]}], "none of the exercises"),
    ],
)
def test_no_lesson_no_score(lesson, files, cause):
    with pytest.raises(Ungradable, match=cause):
        rebuild(lesson, hand_in(*files))


def test_answers_alone_are_found_by_name(lesson):
    alone = {"cells": [{"cell_type": "code", "source": "tau_lift = 2\nJ_by_hand = 3"}]}
    rebuilt = rebuild(lesson, hand_in(alone))
    assert (rebuilt.status, rebuilt.answers[HOIST]) == ("review", "tau_lift = 2")
    assert rebuilt.answers["02-back-drive"] == "J_by_hand = 3"
