"""Rosters, platform sheets and grades.csv, as spreadsheets save and read them."""

import csv
import io
import random
import sys
from pathlib import Path

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.export.table import write_table
from cogwork.course.grading.model import Mark, Person, Record
from cogwork.course.grading.platforms.filling import fill_in
from cogwork.course.grading.platforms.matching import StudentRow
from cogwork.course.grading.platforms.roster import read_roster
from cogwork.course.grading.platforms.sheets import read_sheet

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 2 (70),Lesson 2 (71),Lesson 12 (72),Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,10.00,10.00,(read only)
"Doe, Jane",101,007,jdoe,A,4.50,{},,90
"Doe, Jane",102,008,jdoe2,A,,{},,
"Müller, Zoë",103,009,zoe,A,,{},,
"Student, Test",999,,f00,A,,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 7","Jane Doe",jdoe@example.org,Submitted,{},100.00,Yes,"Friday, 2 May",-,"Say ""why""
twice"
"Participant 8","Zoë Müller",zoe@example.org,Submitted,{},100.00,Yes,-,-,
"""
# What goes back to Canvas: who each student is, and the one assignment.
UPLOAD = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lesson 2 (71)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Doe, Jane",101,007,jdoe,A,{}
"Doe, Jane",102,008,jdoe2,A,{}
"Müller, Zoë",103,009,zoe,A,{}
"Student, Test",999,,f00,A,
"""
BLANK = CANVAS.format("", "", "")


def record(person, score=7.5, status="graded", lesson="02_reflection", waiting=0, **more):
    person = Person(person, person) if isinstance(person, str) else person
    marks = () if status == "failed" else (Mark("a", score), *[Mark("b", None)] * waiting)
    return Record(person, lesson, 10, status, marks, **more)


def canvas(number, name="doejane"):
    return Person(f"{name}_{number}", name, "canvas", str(number))


def moodle(number, name="Jane Doe"):
    return Person(f"{name}_{number}", name, "moodle", str(number))


def resaved(text, encoding="utf-8", above="", comma=False, **dialect):
    rows = list(csv.reader(io.StringIO(text)))
    if comma:
        rows = [[c.replace(".", ",") if c[:1].isdigit() else c for c in row] for row in rows]
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return (above + file.getvalue()).encode(encoding)


SAVES = {
    "plain": {},
    "semicolons": {"delimiter": ";"},
    "decimal commas": {"delimiter": ";", "comma": True, "encoding": "cp1252"},
    "quoted decimal commas": {"comma": True},
    "unicode text": {"delimiter": "\t", "encoding": "utf-16"},
    "big-endian": {"encoding": "utf-16-be", "above": "\ufeff"},
    "mark": {"encoding": "utf-8-sig"},
    "sep line": {"delimiter": ";", "above": "sep=;\r\n"},
    "title": {"delimiter": ";", "above": "Gears, spring\n\n;;\n"},
    "old Mac": {"lineterminator": "\r"},
}
every_save = pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)


@pytest.fixture
def sheet(tmp_path):
    def save(content):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def filled(sheet, tmp_path):
    def fill(content, records, column=None):
        notes = fill_in(read_sheet(sheet(content)), records, tmp_path / "upload.csv", column)
        return (tmp_path / "upload.csv").read_bytes(), "\n".join(notes)

    return fill


@every_save
def test_a_roster_however_saved(sheet, save):
    roster = read_roster(sheet(resaved('ID,Name\n007,"Doe, Jane"\n\n008,Zoë Müller\n', **save)))
    assert roster.absent([]) == [Person("007", "Doe, Jane"), Person("008", "Zoë Müller")]


@pytest.mark.parametrize(
    "text",
    [
        "Doe, Jane\nZoë Müller\n",
        "Name\nDoe, Jane\nMüller, Zoë",
        "Last name,First name\nDoe,Jane\nMüller,Zoë\n",
        "Name;Vorname;Matrikelnummer\nDoe;Jane;1\nMüller;Zoë;2\n",
        MOODLE.format("", ""),
    ],
)
@pytest.mark.parametrize("jane", ["Jane Doe", "doe_jane", canvas(55), moodle(55)])
def test_names_match_in_any_order(sheet, text, jane):
    roster, records = read_roster(sheet(text)), [record(jane), record("visitor")]
    assert ["Zoë" in person.name for person in roster.absent(records)] == [True]
    assert roster.strangers(records) == [Person("visitor", "visitor")]


@pytest.mark.parametrize("student", ["007", "7", "JDoe", "jdoe@example.org"])
def test_ids_match(sheet, student):
    roster = read_roster(sheet('Student ID,E-mail\n="007",jdoe@example.org\n8,bo@example.org\n'))
    assert [person.student for person in roster.absent([record(student)])] == ["8"]


def test_one_name_for_two_students_is_not_guessed(sheet):
    roster = read_roster(sheet(BLANK))
    assert [p.platform_id for p in roster.absent([record(canvas(102))])] == ["101", "103"]
    assert roster.strangers([record(canvas(500))]) == [canvas(500)]
    assert len(roster.absent([record("Jane Doe")])) == 3
    assert "row 4 or 5" in roster.doubts([record("Jane Doe")])[0]
    assert len(roster.absent([record(moodle(1)), record(moodle(2))])) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04", "workbook.*CSV UTF-8"),
        (b"%PDF-1.7", "not a CSV"),
        (b"\n,,\n", "is empty"),
        ("name\n", "lists no students"),
        ("ada,17\nbo,18\n", "row 1, has several columns"),
        ("name,id\nDoe, Jane,7\n", "row 2, has 3 cells"),
        ('name,id\n"ada,7\nbo,8\n', "row 2, has a quote"),
        ('name,id\n"ada,7\n"bo,8\n', "row 2, has a quote"),
        ('name,id\nbo,8\n"ada,7', "row 3, has a quote"),
        ('id,name\n7, "ada\n8, bo\n', "row 2, has a quote"),
        ("name\nada\n".encode("utf-16-be"), "encoding.*CSV UTF-8"),
        ("name\nada\n".encode("utf-16")[:-1], "encoding.*CSV UTF-8"),
        pytest.param("a\n" * 50_001, "limit of 50000 rows", id="long"),
    ],
)
def test_unclear_rosters_get_a_message(sheet, content, message):
    with pytest.raises(CourseError, match=message):
        read_roster(sheet(content))


@pytest.mark.parametrize(
    ("name", "encoding", "shown"),
    [("Jiří", "cp1250", "Jiøí"), ("Иван", "cp1251", "Èâàí"), ("José", "mac-roman", "JosŽ")],
)
def test_a_guessed_encoding_is_said(sheet, filled, name, encoding, shown):
    text = BLANK.replace('"Müller, Zoë"', name)
    (doubt,) = read_roster(sheet(text.encode(encoding))).doubts([])
    assert f'read as windows-1252, which gives "{shown}"' in doubt
    content, notes = filled(text.encode(encoding), [record("zoe")])
    assert doubt in notes
    assert content.decode(encoding) == UPLOAD.format("", "", "7.5").replace('"Müller, Zoë"', name)
    assert read_roster(sheet(text)).doubts([]) == []


def test_quotes_typed_loosely(sheet):
    text = 'id, name\n1, "Doe, Jane" \n2,"Roe, Ray" \n3,Al "Bud" Lee\n4,Bo 6" Li\n'
    names = [person.name for person in read_roster(sheet(text)).absent([])]
    assert names == ["Doe, Jane", "Roe, Ray", 'Al "Bud" Lee', 'Bo 6" Li']


def test_cells_agree_with_the_csv_module(sheet):
    rng = random.Random(1)
    for delimiter in ",;\t" * 10:
        rows = [[f"a{''.join(rng.choices(',;é' + chr(34), k=3))}" for _ in "123"] for _ in "1234"]
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter).writerows(rows)
        table = read_sheet(sheet(f"sep={delimiter}\n{file.getvalue()}"))
        assert [line.texts for line in table.lines] == rows


@every_save
def test_canvas_gets_back_only_who_is_who_and_this_assignment(filled, save):
    records = [record(canvas(102)), record(canvas(103, "mllerzo"), 0)]
    content, notes = filled(resaved(BLANK, **save), records)
    assert content == resaved(UPLOAD.format("", "7.5", "0"), **save)
    assert 'Filled in 2 grades under "Lesson 2 (71)"' in notes
    assert "no submission matched: Doe, Jane (101)." in notes


@every_save
def test_moodle_changes_in_its_grades_only(filled, save):
    content, notes = filled(resaved(MOODLE.format("", ""), **save), [record(moodle(7), 7.25)])
    assert content == resaved(MOODLE.format("72.5", ""), **save)
    assert "out of 10 were scaled to the sheet's 100" in notes


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "comment", [" padded  ", 'a "b",\r\nc\rd', '="007"', "é" * 200_000], ids=len
)
def test_every_other_value_is_kept(filled, quoting, comment):
    rows = list(csv.reader(io.StringIO(MOODLE.format("", ""))))
    rows[2][-1], file = comment, io.StringIO()
    csv.writer(file, quoting=quoting).writerows(rows)
    content, _ = filled(file.getvalue(), [record("zoe")])
    rows[2][4] = "75"
    assert list(csv.reader(io.StringIO(content.decode(), newline=""))) == rows


@pytest.mark.parametrize(
    ("blank", "full"),
    [
        [text.replace("10.00", "1.00E+02") for text in (BLANK, UPLOAD.format("", "", "75"))],
        [MOODLE.format("", grade) for grade in ("", "75")],
    ],
)
def test_columns_in_another_order(filled, blank, full):
    def turned(text):
        file = io.StringIO()
        csv.writer(file).writerows(row[::-1] for row in csv.reader(io.StringIO(text)))
        return file.getvalue().encode()

    assert filled(turned(blank), [record("Zoë Müller")])[0] == turned(full)


def test_a_row_cut_short_is_lengthened(filled):
    text = "Student,ID,Section,Reflection (5)\nAda,1\n"
    content, notes = filled(text, [record(canvas(1))])
    assert content.decode() == text.replace("Ada,1", "Ada,1,,7.5")
    assert "no points possible" in notes


@pytest.mark.parametrize("word", ["Teilnehmer/in", "Participante", "参加者"])
@pytest.mark.parametrize("space", ["", " "])
def test_moodle_in_other_languages(filled, word, space):
    text = (
        "ID,Voller Name,Matrikel,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt\n"
        f'{word}{space}7,Jane Doe,4711,Abgegeben,,{{}},"20,00",Ja,-,-\n'
    )
    content, _ = filled(text.format(""), [record(moodle(7), 7.25)])
    assert content.decode() == text.format('"14,5"')


def test_moodle_files_that_will_not_do(filled):
    text = MOODLE.format("", "")
    with pytest.raises(CourseError, match="same course and assignment"):
        filled(text, [record(moodle(99))])
    with pytest.raises(CourseError, match="graded in points"):
        filled(text.replace("100.00", '"Fail,Pass"'), [record(moodle(7))])
    _, notes = filled(text.replace("Last modified (grade)", "x"), [record(moodle(7))])
    assert 'no "Last modified (grade)"' in notes


@pytest.mark.parametrize("there", ["9.00", "EX", "0"])
def test_marks_already_there_and_failures_are_left(filled, there):
    text = CANVAS.format(there, "7.50", "")
    records = [record(canvas(101)), record(canvas(102)), record(canvas(103), status="failed")]
    content, notes = filled(text, records)
    assert content.decode() == UPLOAD.format(there, "7.50", "")
    assert f"(101) already has {there}, which is kept" in notes
    assert "(102)" not in notes
    assert "(103) could not be graded" in notes


def test_notes_say_who_needs_a_look(filled):
    records = [
        record("zoe", status="review", waiting=2),
        *map(record, ["Jane Doe", "visitor", "jdoe", "007"]),
    ]
    content, notes = filled(BLANK, records)
    assert content.decode() == UPLOAD.format("", "", "7.5")
    assert "2 unmarked written answers (zoe)" in notes
    assert "zoe is marked for review" in notes
    assert "Jane Doe could be row 4 or 5. Enter 7.5/10 by hand" in notes
    assert "visitor matches no row" in notes
    assert "jdoe fits row 4, as another submission does" in notes


@pytest.mark.parametrize(
    ("title", "column"),
    [("HW02", None), ("Reflection", None), ("Gears", "gears"), ("Gears", "71")],
)
def test_the_canvas_column_is_found(filled, title, column):
    text = BLANK.replace("Lesson 2", title).replace("Lesson 12", "HW12")
    content, _ = filled(text, [record("zoe")], column)
    assert content.decode() == UPLOAD.format("", "", "7.5").replace("Lesson 2", title)


@pytest.mark.parametrize(("old", "new"), [("Lesson 2", "Gears"), ("Quiz 2", "Lab 2")])
def test_an_unclear_canvas_column_is_asked_for(filled, old, new):
    with pytest.raises(CourseError, match=f"--column: .*{new}"):
        filled(BLANK.replace(old, new), [record("zoe")])


def test_an_edited_copy_is_not_lost(filled, tmp_path):
    with pytest.raises(CourseError, match="neither a Canvas"):
        filled("name\nzoe\n", [record("zoe")])
    (tmp_path / "upload.csv").write_text("mine")
    assert "kept as upload-edited-1.csv" in filled(BLANK, [record("zoe")])[1]
    assert (tmp_path / "upload-edited-1.csv").read_text() == "mine"


def lines_run(action):
    """How many lines of Python an action runs, counting each turn of a loop."""
    count, before = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("platform", [canvas, moodle])
@pytest.mark.parametrize("by_name", [False, True], ids=["ids", "namesakes"])
def test_work_grows_in_step_with_the_class(sheet, filled, tmp_path, monkeypatch, platform, by_name):
    # Compared in Python, rows make a search through a list count as lines run.
    monkeypatch.setattr(StudentRow, "__eq__", lambda a, b: a is b)
    head, row = {
        canvas: ("Student,ID,SIS Login ID,Lesson 2 (71)\n", "Ada {1},{0},s{0},\n"),
        moodle: ("Identifier,Full name,Grade,Maximum Grade\n", "Participant {0},Ada {1},,10\n"),
    }[platform]

    def work(size):
        text = head + "".join(row.format(i, i // 2) for i in range(size))
        people = [
            Person(f"x{i}", f"Ada {i // 2}") if by_name and i > 1 else platform(i)
            for i in range(size)
        ]
        records = list(map(record, people))

        def action():
            filled(text, records)
            read_roster(sheet(text)).doubts(records)
            write_table(tmp_path, records)

        return lines_run(action)

    work(4)  # The first call imports and compiles.
    assert work(300) < 10.5 * work(30)


def test_the_table(tmp_path):
    write_table(
        tmp_path,
        [
            record(moodle(7, "Doe, Zoë 李"), waiting=1, late=True),
            record("=1+1", status="failed", notes=("@a.", "b\nc.")),
        ],
    )
    assert (tmp_path / "grades.csv").read_bytes().decode().splitlines() == [
        "\ufeffstudent,lesson,score,max_score,status,note,unmarked,late,name,platform_id",
        "'=1+1,02_reflection,,10,failed,'@a. b c.,,,'=1+1,",
        '"Doe, Zoë 李_7",02_reflection,7.5,10,graded,,1,yes,"Doe, Zoë 李",7',
    ]


def test_only_an_edited_table_is_kept(tmp_path):
    assert [write_table(tmp_path, [record("ada", score)]) for score in (1, 2)] == [None, None]
    assert (tmp_path / "grades.csv").read_bytes().startswith(b"student,")
    for number in (1, 2):
        (tmp_path / "grades.csv").write_text(f"edit {number}")
        assert write_table(tmp_path, [record("ada")]) == tmp_path / f"grades-edited-{number}.csv"
    assert (tmp_path / "grades-edited-1.csv").read_text() == "edit 1"


def test_an_interrupted_write_leaves_the_old_table(tmp_path, monkeypatch):
    write_table(tmp_path, [record("ada", 1)])
    before, replace = (tmp_path / "grades.csv").read_bytes(), Path.replace

    def locked(draft, target):
        if target.name == "grades.csv":
            raise PermissionError(13, "Permission denied")
        return replace(draft, target)

    with monkeypatch.context() as patch, pytest.raises(CourseError, match="close it"):
        patch.setattr(Path, "replace", locked)
        write_table(tmp_path, [record("ada", 2)])
    assert (tmp_path / "grades.csv").read_bytes() == before
    assert write_table(tmp_path, [record("ada", 3)]) is None
