"""Gradescope's export of submissions, whose folders are named only in its metadata."""

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.model import Mark, Person, Record
from cogwork.course.grading.platforms.filling import filled
from cogwork.course.grading.platforms.sheets import parse_sheet

METADATA = """\
---
submission_1001:
  :submitters:
  - :name: Zoë No
    :sid: 0071
    :email: zoe@example.org
  :created_at: 2026-10-05 17:00:09.123456000 Z
  :results:
    output: |
      Done
      ...
...
submission_1002:
  :submitters:
  - :name: Ray Roe
    :sid:
    :email: ray@example.org
  - :name: Ada Adams
    :sid: '9'
    :email: ada@example.org
  :created_at: 2026-10-06 10:00:00.000000000 -07:00
"""
WORK = {f"assignment_5_export/submission_{n}/work.ipynb": "{}" for n in (1001, 1002)}


def export(metadata):
    return WORK | {"assignment_5_export/submission_metadata.yml": metadata}


@pytest.mark.parametrize(
    "saved", [METADATA, METADATA.replace("\n", "\r\n").encode("utf-16")], ids=len
)
def test_each_folder_is_its_submitters(download, saved):
    ada, zoe = download(export(saved)).values()
    ids = ("zoe@example.org", "0071")
    assert zoe.person == Person("zoe@example.org", "Zoë No", "gradescope", ids=ids)
    assert [file.name for file in zoe.files] == ["work.ipynb"]
    assert zoe.delivery.at == "2026-10-05T17:00:09.123456+00:00"
    assert ada.delivery.at == "2026-10-06T10:00:00-07:00"
    assert [(one.name, one.ids) for one in ada.delivery.partners] == [
        ("Ray Roe", ("ray@example.org",))
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (WORK, "submission_1001 is from a Gradescope export"),
        (export(METADATA.partition("...\nsub")[0]), "submission_1002 is from a Gradescope export"),
        (export("a: [b"), "not as Gradescope writes it"),
        (export("- a"), "not as Gradescope writes it"),
        (export(METADATA.replace("2026-10-06", "Tuesday")), "not as Gradescope writes it"),
        (export("[" * 101 + "]" * 101), "limit of 100 levels"),
    ],
)
def test_an_export_that_cannot_be_read_is_refused_by_name(download, files, message):
    with pytest.raises(CourseError, match=message):
        download(files)


def test_one_students_own_download_does_not_stop_the_class(download):
    assert list(download(["ada/submission_1001/a.ipynb", "bo/a.ipynb"])) == ["ada", "bo"]


def test_its_sheet_is_not_filled(tmp_path):
    sheet = parse_sheet(tmp_path, b"Name,SID,Email,Total Score,Submission ID\nAda,9,a@b.org,,1\n")
    with pytest.raises(CourseError, match="Gradescope, which takes no grades"):
        filled(sheet, [Record(Person("9"), "02_reflection", 10, "graded", (Mark("a", 1),))])
