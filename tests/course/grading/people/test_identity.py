"""One student is one student, and two are never taken for one."""

import random
from datetime import datetime

import pytest
from nbgrader.api import Gradebook

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Person
from cogwork.course.grading.people import deciding, joining, register
from cogwork.course.grading.people.sightings import Sighting
from cogwork.course.grading.people.told import Decisions
from cogwork.course.grading.platforms.matching import candidates
from cogwork.course.grading.platforms.roster import read_roster

CANVAS = 'Student,ID,SIS Login ID,Gears (7)\n"Fox, Flo",12,ff,\n"Roe, Ray",13,rr,\n'


def worksheet(*rows):
    lines = (f"Participant {number},{name},{mail}@example.org,,9\n" for number, name, mail in rows)
    return "Identifier,Full name,Email address,Grade,Maximum grade\n" + "".join(lines)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("moodle:Flo Fox_7", "moodle:Flo Fox_31"),
        ("canvas:foxflo_12", "canvas:marriedflo_12"),
        ("canvas:foxflo_12", "moodle:Flo Fox_31"),
        ("canvas:foxflo_12", "12"),
        ("moodle:Zoë Fox_7", "fox_zoe"),
    ],
)
def test_one_student_across_lessons_and_platforms(term, first, second):
    term.grade("a", first), term.grade("b", second)
    key = first.partition(":")[2]
    assert [*term.students()] == [*term.records("a")] == [*term.records("b")] == [key]
    assert term.records("b")[key].status == "graded"
    with Gradebook(f"sqlite:///{term.space.database}", "cogwork") as book:
        assert [len(student.submissions) for student in book.students] == [2]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("moodle:Flo Fox_7", "moodle:Ray Roe_7"),
        ("canvas:foxflo_12", "canvas:foxflo_13"),
        ("moodle:Li Wang_7", "moodle:Wang Li_8"),
        ("moodle:Participant_7", "moodle:Participant_8"),
        ("s1_2", "s12"),
    ],
)
def test_two_students_stay_two(term, first, second):
    term.grade("a", first), term.grade("b", second)
    assert len(term.students()) == 2


def test_each_lesson_keeps_its_own_moodle_id(term):
    term.grade("a", "moodle:Flo Fox_7"), term.grade("b", "moodle:Flo Fox_31")
    assert [term.records(n)["Flo Fox_7"].person.platform_id for n in "ab"] == ["7", "31"]


def test_namesakes_are_a_question_until_the_sheets_tell(term):
    term.grade("a", "moodle:Sam Lee_1", "moodle:Sam Lee_2")
    term.grade("b", "moodle:Sam Lee_8")
    term.mark("b", "Sam Lee_8", 4)
    assert {status for _, status in term.standings("a").values()} == {"graded"}
    asked = term.records("b")["Sam Lee_8"]
    assert asked.status == "review" and "Sam Lee_1 or Sam Lee_2" in asked.notes[0]
    assert asked.person.platform_id == "8"

    term.give("sheet", "a", worksheet((1, "Sam Lee", "one"), (2, "Sam Lee", "two")))
    term.give("sheet", "b", worksheet((8, "Sam Lee", "two"), (9, "Sam Lee", "one")))
    assert term.standings("b") == {"Sam Lee_2": (4, "graded")} and len(term.students()) == 2


def test_a_match_by_name_gives_way_to_ids_that_come_later(term):
    term.grade("a", "moodle:Sam Lee_1"), term.grade("b", "moodle:Sam Lee_8")
    term.mark("a", "Sam Lee_1", 3), term.mark("b", "Sam Lee_8", 4)
    term.give("sheet", "a", worksheet((1, "Sam Lee", "one"), (2, "Sam Lee", "two")))
    term.give("sheet", "b", worksheet((8, "Sam Lee", "two"), (9, "Sam Lee", "one")))
    assert term.standings("a") == {"Sam Lee_1": (3, "graded")}
    assert term.standings("b") == {"Sam Lee_8": (4, "graded")}


def test_an_id_outweighs_a_changed_name(term):
    term.grade("a", "moodle:Flo Fox_1"), term.grade("b", "moodle:Florence Hale_8")
    term.give("sheet", "a", worksheet((1, "Flo Fox", "ff")))
    term.give("sheet", "b", worksheet((8, "Florence Hale", "FF")))
    assert [*term.students()] == ["Flo Fox_1"]


def test_a_canvas_id_is_not_someone_elses_student_number(term):
    term.give("roster", "a", "id,name\n12,Ray Roe\n99,Flo Fox\n")
    term.grade("a", "canvas:foxflo_12")
    assert {key: one.name for key, one in term.students().items()} == {
        "foxflo_12": "Flo Fox",
        "12": "Ray Roe",
    }


def test_the_class_includes_those_who_handed_in_nothing(term):
    term.give("roster", "a", "name\nWrong Class\n")
    term.give("roster", "a", CANVAS)
    term.grade("a", "canvas:foxflo_12"), term.grade("b", "ff")
    assert {(one.name, *sorted(one.ids)) for one in term.students().values()} == {
        ("Fox, Flo", "12", "ff"),
        ("Roe, Ray", "13", "rr"),
    }


def test_a_resubmission_counts_and_keeps_the_marks_of_unchanged_answers(term):
    term.grade("a", "canvas:foxflo_12", answer="Energy.", upload="foxflo_12_900_a.ipynb")
    term.mark("a", "foxflo_12", 7, "Good.")
    term.grade("a", "Flo Fox", answer="Energy.")
    ((key, record),) = term.records("a").items()
    assert (key, record.score, record.status) == ("foxflo_12", 7, "graded")
    assert (record.stored_as, record.marks[0].comment) == ("Flo Fox", "Good.")
    assert (record.person.platform_id, record.delivery.upload) == ("12", "foxflo_12_900_a.ipynb")

    term.grade("a", "Flo Fox", answer="Torque.")
    record = term.records("a")[key]
    assert (record.score, record.status) == (0, "review")
    assert '7 and "Good.", given by hand to foxflo_12' in record.notes[-1]
    term.mark("a", "Flo Fox", 9)
    assert term.standings("a") == {key: (9, "graded")}

    deciding.set_aside(term.book, "Flo Fox", "a")
    assert term.standings("a") == {key: (7, "graded")} and term.grade("a", "Flo Fox") == []


def test_a_blank_resubmission_erases_no_score(term):
    term.grade("a", "canvas:foxflo_12")
    term.mark("a", "foxflo_12", 7)
    term.grade("a", "Flo Fox", answer="")
    assert term.standings("a") == {"foxflo_12": (7, "review")}


def test_two_versions_in_one_run_are_flagged(term):
    term.grade("a", "canvas:foxflo_12", "Flo Fox")
    (record,) = term.records("a").values()
    assert record.status == "review" and "may be the later" in record.notes[0]


@pytest.mark.parametrize("first", [("ff",), ("canvas:foxflo_12", "canvas:foxflo_14")])
def test_a_resubmission_in_doubt_takes_no_ones_row(term, first):
    term.give("roster", "a", CANVAS)
    term.grade("a", *first), term.grade("a", "Flo Fox")
    records = term.records("a")
    assert [key for key, record in records.items() if record.status == "review"] == ["Flo Fox"]
    rows, asked = read_roster(term.space.root / "list.csv").students, records["Flo Fox"].person
    assert candidates(rows, [asked]) == {asked: []}


def test_a_merge_holds_and_can_be_undone(term):
    term.grade("a", "moodle:Robert Ray_1"), term.grade("b", "moodle:Bob Ray_8")
    term.mark("a", "Robert Ray_1", 3), term.mark("b", "Bob Ray_8", 4)
    deciding.merge(term.book, "bob ray", "Robert Ray_1")
    term.grade("b", "moodle:Bob Ray_8"), term.grade("c", "moodle:Bob Ray_20")
    assert [*term.students()] == [*term.records("c")] == ["Robert Ray_1"]
    assert term.standings("b") == {"Robert Ray_1": (4, "graded")}
    deciding.separate(term.book, "Robert Ray_1")
    assert term.standings("a") == {"Robert Ray_1": (3, "graded")}
    assert term.standings("b") == {"Bob Ray_8": (4, "graded")}


def test_a_merge_of_two_marks_for_one_answer_names_both(term):
    term.grade("a", "ada", answer="Energy."), term.grade("a", "countess", answer="Energy.")
    term.mark("a", "ada", 3), term.mark("a", "countess", 5)
    deciding.merge(term.book, "ada", "countess")
    assert term.standings("a") == {"ada": (5, "review")}
    assert "3, given by hand to ada" in term.records("a")["ada"].notes[-1]


def test_separate_answers_a_question_with_no(term):
    term.grade("a", "moodle:Sam Lee_1"), term.grade("a", "moodle:Sam Lee_2")
    assert term.standings("a")["Sam Lee_2"][1] == "review"
    with pytest.raises(CourseError, match="Sam Lee_1 or Sam Lee_2"):
        deciding.remove(term.book, "Sam Lee")
    deciding.separate(term.book, "Sam Lee_2")
    assert term.standings("a") == dict.fromkeys(["Sam Lee_1", "Sam Lee_2"], (0, "graded"))


def test_a_removal_holds_and_deletes_no_mark(term):
    term.grade("a", "moodle:Flo Fox_1", "moodle:Ray Roe_2")
    term.mark("a", "Flo Fox_1", 6)
    assert "1 result and 1 mark" in deciding.remove(term.book, "Flo Fox")
    assert term.grade("a", "moodle:Flo Fox_1") == term.grade("b", "moodle:Flo Fox_9") == []
    assert [*term.students()] == [*term.records("a")] == ["Ray Roe_2"]
    deciding.restore(term.book, "Flo Fox")
    assert term.standings("a")["Flo Fox_1"] == (6, "graded")


def test_nbgrader_has_names_ids_and_times(term):
    term.give("roster", "a", 'name,canvas_user_id,email\n"=Fox, <b>Flo",12,ff@example.org\n')
    term.grade("a", "canvas:foxflo_12", at="2026-10-05T10:00:00+02:00")
    register.name_students(term.book)
    with Gradebook(f"sqlite:///{term.space.database}", "cogwork") as book:
        (student,) = book.students
        assert (student.last_name, student.first_name) == ("Fox", "bFlo")
        assert (student.lms_user_id, student.email) == ("12", "ff@example.org")
        assert student.submissions[0].timestamp == datetime(2026, 10, 5, 8)


def test_a_roster_in_italian(term):
    term.give("roster", "a", "Nome,Cognome,Email\nFlo,Fox,x1@example.org\n")
    term.grade("a", "canvas:foxflo_12")
    assert [(p.student, p.name) for p in term.students().values()] == [("foxflo_12", "Flo Fox")]


def test_a_roster_whose_names_go_unread_says_so(tmp_path):
    (path := tmp_path / "roster.csv").write_text("Jina,Email\nFlo Fox,ff@example.org\n")
    (note,) = read_roster(path).doubts([])
    assert 'If "Jina" holds names, head it name' in note


def test_a_roster_in_windows_1250_spoils_no_name_that_moodle_gave(term):
    term.give("roster", "a", worksheet((1, "Jiří Král", "jk")).encode("cp1250"))
    term.grade("a", "moodle:Jiří Král_1")
    assert [person.name for person in term.students().values()] == ["Jiří Král"]
    assert "windows-1252" in read_roster(term.space.root / "list.csv").doubts([])[0]


def simulated(rng, names, lessons, with_sheets):
    """Sightings on Moodle, each with the number of the student whom it is really of."""
    truth = {}
    for lesson in lessons:
        for who, number in enumerate(rng.sample(range(len(names)), len(names))):
            person = (f"{names[who]}_{number}", names[who], "moodle", str(number))
            if lesson in with_sheets:
                row = Person(*person, (f"s{who}@example.org",))
                truth[Sighting(row, lesson, "sheet", who)] = who
            if lesson == lessons[0] or rng.random() < 0.7:
                truth[Sighting(Person(*person), lesson, "work", 1)] = who
    return truth


@pytest.mark.parametrize("seed", range(20))
def test_no_two_are_joined_and_no_one_is_split_unasked(seed):
    rng = random.Random(seed)
    names = [" ".join(rng.sample(["Li", "Wang", "Sam", "Lee", "Zoë"], 2)) for _ in range(12)]
    truth = simulated(rng, names, "abcd", rng.sample("abcd", rng.randrange(5)))
    students = joining.join(rng.sample([*truth], len(truth)), Decisions())
    whose = {student: {truth[seen] for seen in student.sightings} for student in students}
    assert all(len(owners) == 1 for owners in whose.values())
    settled = [min(owners) for student, owners in whose.items() if not student.could_be]
    assert len(settled) == len(set(settled))


def test_the_work_grows_as_the_class_does(monkeypatch):
    looks, places = [], joining._places
    monkeypatch.setattr(joining, "_places", lambda *seen: looks.append(1) or places(*seen))
    counts = []
    for size in (50, 500):  # At worst, all have one name.
        joining.join([*simulated(random.Random(1), ["Sam Lee"] * size, "ab", "a")], Decisions())
        counts.append(len(looks) - sum(counts))
    assert counts[1] < 12 * counts[0]


def test_pages_of_those_who_are_gone_are_deleted(term):
    pages = [
        term.space.feedback(*each) for each in (("ada", "a"), ("Bo", "a"), ("Bo", "b"), ("cy", "a"))
    ]
    for page in pages:
        page.parent.mkdir(parents=True, exist_ok=True)
        page.touch()
    term.space.drop_feedback("a", ["ada"])
    assert [page.exists() for page in pages] == [True, False, True, False]
    assert not pages[-1].parent.exists()
