"""Whose work each file of a platform's download is, and where its feedback goes."""

import io
import random
import zipfile

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.model import Delivery, Person
from cogwork.course.grading.platforms import brightspace, canvas, moodle
from cogwork.course.grading.platforms.interface import Feedback

FEEDBACK = Feedback(page=lambda: b"page", notebook=lambda: b"notebook")


def names(found):
    return {student: [file.name for file in each.files] for student, each in found.items()}


def test_a_canvas_group_with_a_number_is_not_that_user(download):
    found = download(
        [
            "team_1_5501_90001_work.ipynb",
            "team_2_LATE_5502_90002_12_real_gears.ipynb",
            "bench_3_5503_90003_12_real_gears.ipynb",
            "4_5504_90004_work.ipynb",
            "team_105_5505_90005_work.ipynb",
            "bench_6_5506_text.html",
            "doejane_7_90007_12_real_gears.ipynb",
            "roeray_5508_90008_20261234_work.ipynb",
        ]
    )
    assert {each.person.platform_id: each.delivery.group for each in found.values()} == {
        **{"5501": "team_1", "5502": "team_2", "5503": "bench_3", "5504": "4"},
        **{"5505": "team_105", "5506": "bench_6", "7": "", "5508": ""},
    }
    assert names(found)["bench_3_5503"] == ["12_real_gears.ipynb"]
    assert [student for student, each in found.items() if each.late] == ["team_2_5502"]


def test_canvas_feedback_answers_the_latest_notebook(download):
    files = ["doe_11_90001_a.ipynb", "doe_11_90002_a-1.ipynb", "doe_11_90003_helpers.py"]
    assert download(files)["doe_11"].delivery.upload == "doe_11_90002_a-1.ipynb"


def test_any_canvas_name_is_read_and_its_feedback_finds_the_same_ids():
    rng = random.Random(13)
    for _ in range(500):
        who = rng.choice(["doejane", "team", "lab_a", f"pair_{rng.randint(1, 40)}", "7", "zoë"])
        user, attachment = rng.randint(1, 10**6), rng.randint(1000, 10**8)
        file = rng.choice(["02_reflection", "12_real_gears", "linkage", "a_link", "my_1_2_try"])
        name = f"{who}{rng.choice(['', '_LATE'])}_{user}_{attachment}_{file}.ipynb"
        (upload,) = canvas.PLATFORM.uploads(FileReader(), [Item(name)]).values()
        read = upload.person.platform_id, upload.number, upload.name
        assert read == (str(user), attachment, f"{file}.ipynb"), name
        back, content = canvas.PLATFORM.feedback_file(upload.delivery.upload, FEEDBACK)
        # As Canvas reads a name in Re-Upload Submissions.
        parts = back.split("_")
        assert [int(part) for part in parts if part.isdigit()][:2] == [user, attachment], name
        assert not parts[-1].startswith("link") and content == b"notebook"


def test_canvas_feedback_is_of_the_kind_that_was_handed_in():
    def back(name):
        return canvas.PLATFORM.feedback_file(name, FEEDBACK)

    assert back("LATE_anon_a9X_901_x.ipynb") == ("LATE_anon_a9X_901_x.ipynb", b"notebook")
    assert zipfile.ZipFile(io.BytesIO(back("doe_11_901_x.zip")[1])).read("feedback.html") == b"page"
    assert back("doe_11_901_x.pdf") is None and back("doe_11_text.html") is None


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_feedback_goes_in_the_folder_that_moodle_reads(download, joint):
    found = download(
        [f"{who}_assignsubmission_file{joint}x.ipynb" for who in ("A_b_41", "Default")]
    )
    back = [
        moodle.PLATFORM.feedback_file(each.delivery.upload, FEEDBACK) for each in found.values()
    ]
    assert back == [("A b_41_assignsubmission_file_/feedback.html", b"page"), None]
    assert found["Default"].delivery.group == "Default"


def test_blackboard_attempts_are_one_student(download):
    start = "HW_2_1 Gears_{}_attempt_2026-10-{}-09-30-00".format
    found = download(
        {
            start("j_doe", "12") + "_a.ipynb": "{}",
            start("j_doe", "05") + "_z.ipynb": "{}",
            start("j_doe", "05") + ".txt": "Name: Jane (Jo) Doe (j_doe)\r\nAssignment: HW\r\n",
            start("j_roe", "06") + ".txt": "Name: Ray Roe (j_roe)\nSubmission Field:\nSee mail.",
        }
    )
    assert names(found) == {"j_doe": ["z.ipynb", "a.ipynb"], "j_roe": []}
    jane = found["j_doe"]
    assert jane.person == Person("j_doe", "Jane (Jo) Doe", "blackboard", "j_doe", ("j_doe",))
    assert (jane.delivery, jane.beside) == (Delivery("2026-10-12T09:30:00"), ())


def test_blackboard_without_receipts_in_another_language_or_for_a_group(download):
    found = download(
        {
            "HW_2_j_doe_attempt_2026-10-05-09-30-00_a.ipynb": "{}",
            "HW_2_rroe_poging_2026-10-05-09-30-00_a.ipynb": "{}",
            "HW_2_rroe_poging_2026-10-05-09-30-00.txt": "Naam: Ray Roe (rroe)",
            "HW_2_Team A_attempt_2026-10-05-09-30-00_a.ipynb": "{}",
            "HW_2_Team A_attempt_2026-10-05-09-30-00.txt": "Name: Team A\n",
        }
    )
    assert {student: each.delivery.group for student, each in found.items()} == {
        **{"j_doe": "", "rroe": "", "Team A": "Team A"}
    }


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_attempts_are_one_student(download, joint):
    attempts = {
        "101-77 - Mary-Ann Doe - Oct 5, 2026 126 PM": "a.ipynb",
        "101-77 - Mary-Ann Doe - Oct 5, 2026 1206 PM": "b - 2026.ipynb",
        "101-77 - Mary-Ann Doe - Sep 30, 2026 1159\u202fPM": "c.ipynb",
        "102-77 - Mary-Ann Doe - 5 okt. 2026 1000": "hw_2_1_final.ipynb",
    }
    found = download(["index.html", *(joint.join(each) for each in attempts.items())])
    assert names(found) == {
        "Mary-Ann Doe_101": ["c.ipynb", "b - 2026.ipynb", "a.ipynb"],
        "Mary-Ann Doe_102": ["hw_2_1_final.ipynb"],
    }
    delivery = found["Mary-Ann Doe_101"].delivery
    assert (delivery.at, found["Mary-Ann Doe_102"].delivery.at) == ("2026-10-05T13:26:00", "")
    back, _ = brightspace.PLATFORM.feedback_file(delivery.upload, FEEDBACK)
    assert back == f"101-77 - Mary-Ann Doe - Oct 5, 2026 126 PM{joint}feedback.html"


def test_brightspace_attempts_in_no_known_order_are_refused(download):
    with pytest.raises(CourseError, match=r"Brightspace .* Jan Smit .* set to English"):
        download([f"1-77 - Jan Smit - {day} okt. 2026 1000/a.ipynb" for day in (5, 12)])
