"""Each member gets their own group's mark, and no one another's."""

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Person
from cogwork.course.grading.people import deciding
from cogwork.course.grading.platforms.roster import read_groups

WORKSHEET = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade
Participant 41,Bob Brown,bob@example.org,Submitted,Team B,,10
Participant 42,Ada Adams,ada@example.org,Submitted,Team_A,,10
Participant 43,Cy Clark,cy@example.org,Submitted,Team_A,,10
Participant 44,Di Dunn,di@example.org,Submitted,Team B,,10
"""
GROUP_SET = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Adams, Ada",42,s2,ada,A,team_1,900,
"Clark, Cy",43,s3,cy,A,team_1,900,
"Brown, Bob",41,s1,bob,A,Team 2,901,
"Dunn, Di",44,s4,di,A,,,
"""
TABLE = "Name,Team\nAda Adams,team_1\nCy Clark,team_1\nBob Brown,Team 2\n"
GRADEBOOK = """\
Student,ID,SIS Login ID,Gears (7)
"Adams, Ada",42,ada,
"Clark, Cy",43,cy,
"Brown, Bob",41,bob,
"""


def scores(term):
    return {r.person.platform_id: (r.score, r.status) for r in term.records("a").values()}


@pytest.mark.parametrize("kind", ["sheet", "roster", "groups"])
def test_a_moodle_groups_id_is_no_participants(term, kind):
    term.grade("a", "moodle:Team A_41", "moodle:Team B_42")
    term.mark("a", "Team A_41", 9), term.mark("a", "Team B_42", 2)
    term.give(kind, "a", WORKSHEET)
    records = term.records("a").values()
    assert {r.person.name: (r.score, r.stored_as, r.delivery.group) for r in records} == {
        "Ada Adams": (9, "Team A_41", "Team_A"),
        "Cy Clark": (9, "Team A_41", "Team_A"),
        "Bob Brown": (2, "Team B_42", "Team B"),
        "Di Dunn": (2, "Team B_42", "Team B"),
    }
    assert len(term.students()) == 4


def test_members_keep_their_names_in_later_lessons(term):
    term.give("sheet", "a", WORKSHEET)
    term.grade("a", "moodle:Team A_41"), term.grade("b", "moodle:Ada Adams_77")
    assert scores(term) == {"42": (0, "graded"), "43": (0, "graded")}
    assert [*term.records("b")] == ["Ada Adams_42"]


@pytest.mark.parametrize(
    ("heading", "name"), [("Group", "Team Brown"), ("Kikundi", "Équipe 41"), ("Kikundi", "第一组")]
)
def test_a_moodle_group_that_is_not_listed_goes_to_no_one(term, heading, name):
    term.grade("a", f"moodle:{name}_41")
    term.give("sheet", "a", WORKSHEET.replace("Group", heading))
    (record,) = term.records("a").values()
    assert (record.status, record.person.platform_id) == ("review", "")
    assert name in record.notes[0] and "--groups" in record.notes[0]


@pytest.mark.parametrize("groups", [GROUP_SET, GROUP_SET.replace(",42,", ",42.0,"), TABLE])
@pytest.mark.parametrize(
    ("kind", "work"), [("roster", "team_1_43"), ("groups", "team_1_43"), ("groups", "clarkcy_43")]
)
def test_canvas_has_one_file_for_a_group(term, groups, kind, work):
    term.give("sheet", "a", GRADEBOOK), term.give(kind, "a", groups)
    term.grade("a", f"canvas:{work}")
    term.mark("a", work, 8)
    assert scores(term) == {"42": (8, "graded"), "43": (8, "graded")}
    assert {record.delivery.group for record in term.records("a").values()} == {"team_1"}


@pytest.mark.parametrize(
    ("groups", "name"), [(None, "team2"), (GROUP_SET, "team2"), (GROUP_SET, "owls")]
)
def test_a_canvas_group_that_is_unknown_or_of_another_set_is_said(term, groups, name):
    term.give("sheet", "a", GRADEBOOK)
    if groups:
        term.give("groups", "a", groups)
    term.grade("a", f"canvas:{name}_43")
    assert scores(term) == {"43": (0, "review")}


@pytest.mark.parametrize("work", ["canvas:clarkcy_43", "1"])
def test_a_rosters_groups_do_not_share_one_students_work(term, work):
    term.give("roster", "a", "id,name,group\n1,Cy Clark,2\n2,Ada Adams,1\n3,Bob Brown,2\n")
    term.grade("a", work)
    assert [record.person.name for record in term.records("a").values()] == ["Cy Clark"]


def test_one_members_resubmission_or_removal_leaves_the_others(term):
    term.give("groups", "a", GROUP_SET)
    term.grade("a", "canvas:team_1_43"), term.grade("a", "Ada Adams")
    term.mark("a", "team_1_43", 5), term.mark("a", "Ada Adams", 8)
    assert scores(term) == {"42": (8, "graded"), "43": (5, "graded")}
    deciding.remove(term.book, "ada")
    assert scores(term) == {"43": (5, "graded")}


def test_partners_that_the_download_lists(term):
    ada, cy = (
        Person(f"{n}@x.org", n.title(), "gradescope", ids=(f"{n}@x.org",)) for n in ("ada", "cy")
    )
    term.grade("a", ada, partners=(cy,)), term.grade("b", cy)
    term.mark("a", ada.student, 6)
    assert term.standings("a") == dict.fromkeys([ada.student, cy.student], (6, "graded"))
    assert term.records("a")[cy.student].stored_as == ada.student and len(term.students()) == 2


def test_a_list_without_groups_is_refused(tmp_path):
    (path := tmp_path / "groups.csv").write_text(GRADEBOOK)
    with pytest.raises(CourseError, match="no one in a group.*headed group"):
        read_groups(path)
