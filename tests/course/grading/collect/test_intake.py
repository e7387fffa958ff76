"""Folders and zips, as students, Canvas and Moodle make them."""

import io
import os
import random
import stat
import struct
import sys
import tracemalloc
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from cogwork.course.errors import CourseError
from cogwork.course.grading.collect import archives, intake
from cogwork.course.grading.collect.intake import collect
from cogwork.course.grading.model import Person, Ungradable

NB = b'{"cells": []}'
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def saved(folder, content):
    (folder / "Lesson two.zip").write_bytes(content)
    return folder / "Lesson two.zip"


def gathered(path):
    with collect(path) as submissions:
        assert all(file.read() for each in submissions for file in each.files)
        return {each.person.student: each for each in submissions}


def names(found):
    return {student: [file.name for file in each.files] for student, each in found.items()}


@pytest.fixture(params=["folder", "zip"])
def hand_in(request, tmp_path):
    """Collects files, given by name or as a dict, from a folder and then from a zip."""

    def make(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, NB)
        if request.param == "zip":
            return gathered(saved(tmp_path, zipped(files)))
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return gathered(tmp_path)

    return make


PLAIN = {
    "ada/anything.ipynb": ("ada", "anything.ipynb"),
    "bo/02_reflection/02_reflection.ipynb": ("bo", "02_reflection/02_reflection.ipynb"),
    "cy.ipynb": ("cy", "cy.ipynb"),
    "Doe, Jane/x.IPYNB": ("Doe, Jane", "x.IPYNB"),
    "李/x.ipynb": ("李", "x.ipynb"),
    "=1+1/x.ipynb": ("=1+1", "x.ipynb"),
    "j.smith/homework/x.ipynb": ("j.smith", "homework/x.ipynb"),
    "007/hw_2_1_final.ipynb": ("007", "hw_2_1_final.ipynb"),
    "group_1_2_b/x.ipynb": ("group_1_2_b", "x.ipynb"),
    "di_2026_10_12_v2.ipynb": ("di_2026_10_12_v2", "di_2026_10_12_v2.ipynb"),
    "ed/cogwork/work/02_reflection/x.ipynb": ("ed", "cogwork/work/02_reflection/x.ipynb"),
    "flo/x.ipynb.json": ("flo", "x.ipynb.json"),
    "gil/download": ("gil", "download"),
}


@pytest.mark.parametrize("wrapper", ["", "submitted/", "ME 301/", "ME 301/Spring/"])
def test_plain_layouts(hand_in, wrapper):
    found = hand_in([wrapper + path for path in PLAIN])
    assert names(found) == {student: [name] for student, name in PLAIN.values()}


@pytest.mark.parametrize("path", PLAIN)
def test_a_student_alone_is_the_same_student(hand_in, path):
    student, name = PLAIN[path]
    assert names(hand_in([path])) == {student: [name]}


def test_a_lone_students_several_notebooks_are_not_a_class(hand_in):
    assert list(hand_in(["ada/first.ipynb", "ada/second.ipynb"])) == ["ada"]


def test_loose_notebooks_in_a_wrapping_folder(hand_in):
    assert list(hand_in(["week 2/ada.ipynb", "week 2/bo.ipynb"])) == ["ada", "bo"]


def test_students_who_call_their_work_submissions_stay_apart(hand_in):
    found = hand_in([f"{name}_submissions/02_reflection.ipynb" for name in ("ada", "bo")])
    assert list(found) == ["ada_submissions", "bo_submissions"]


def test_a_zipped_folder_of_one_student(tmp_path):
    assert list(gathered(saved(tmp_path, zipped({"Lesson two/ada/x.ipynb": NB})))) == ["ada"]


@pytest.mark.parametrize("wrapper", ["", "Gears/"])
def test_canvas(hand_in, wrapper):
    files = [
        "doejane_101_100000_02_reflection-2.ipynb",
        "doejane_101_99999_02_reflection-1.ipynb",
        "doejane_LATE_102_90003_my_1_2_late_try.ipynb",
        "_103_90004_late_x.ipynb",
        "anon_a9Xk2_90005_x.ipynb",
        "LATE_anon_b7Yq1_90006_x.ipynb",
        "roeal_104_text.html",
    ]
    found = hand_in([wrapper + name for name in files])
    assert names(found) == {
        "doejane_101": ["02_reflection-1.ipynb", "02_reflection-2.ipynb"],
        "doejane_102": ["my_1_2_late_try.ipynb"],
        "103": ["late_x.ipynb"],
        "anon_a9Xk2": ["x.ipynb"],
        "anon_b7Yq1": ["x.ipynb"],
        "roeal_104": [],
    }
    assert found["doejane_102"].person == Person("doejane_102", "doejane", "canvas", "102")
    assert [name for name, each in found.items() if each.late] == ["anon_b7Yq1", "doejane_102"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(hand_in, joint):
    found = hand_in([f"Zoë O'Neil_{n}_assignsubmission_file{joint}a_1_2_b.ipynb" for n in (7, 8)])
    assert names(found) == {"Zoë O'Neil_7": ["a_1_2_b.ipynb"], "Zoë O'Neil_8": ["a_1_2_b.ipynb"]}
    assert found["Zoë O'Neil_7"].person == Person("Zoë O'Neil_7", "Zoë O'Neil", "moodle", "7")


def test_litter_and_paperwork_are_nobodys(hand_in):
    litter = ["__MACOSX/ada/._x.ipynb", ".DS_Store", "roster.csv", "ada/._x.ipynb", "ada/plot.png"]
    found = hand_in(["ada/x.ipynb", "ada/.ipynb_checkpoints/x-checkpoint.ipynb", *litter])
    assert names(found) == {"ada": ["x.ipynb"]}
    assert found["ada"].refused == ()


def test_a_zipped_course_gives_the_students_copies_and_never_the_masters(hand_in):
    folders = ("work", "lessons", "solutions", ".venv")
    course = zipped({f"cogwork/{folder}/02/x.ipynb": NB for folder in folders})
    assert names(hand_in({"ada/all.zip": course, "bo.zip": zipped({"x.ipynb": NB})})) == {
        "ada": ["all.zip/cogwork/lessons/02/x.ipynb", "all.zip/cogwork/work/02/x.ipynb"],
        "bo": ["bo.zip/x.ipynb"],
    }


def test_the_platforms_zip_inside_another(hand_in):
    inner = zipped({"doejane_101_90001_work.zip": zipped({"work/x.ipynb": NB})})
    assert names(hand_in({"Gears.zip": inner})) == {"doejane_101": ["work.zip/work/x.ipynb"]}


def test_an_inner_zip_too_large_to_hold_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_HELD_BYTES", 10)
    files = {f"{name}/a.zip": zipped({"x.ipynb": NB, "y.ipynb": NB}) for name in ("ada", "bo")}
    found = gathered(saved(tmp_path, zipped(files)))
    assert names(found)["bo"] == ["a.zip/x.ipynb", "a.zip/y.ipynb"]


def test_nobody_is_passed_over(hand_in):
    files = ["ada/x.pdf", "bo.docx", "cy/.ipynb_checkpoints/x.ipynb", "di/x.rar", "ed/x.zip"]
    found = hand_in(dict.fromkeys(files, b"?"))
    assert names(found) == {"ada": [], "bo": [], "cy": [], "di": [], "ed": []}
    assert found["ada"].refused == ("x.pdf is not a notebook.",)
    assert "not a zip" in found["di"].refused[0]
    assert "x.zip is damaged" in found["ed"].refused[0]


def test_an_empty_folder_is_a_student(tmp_path):
    path = saved(tmp_path, zipped({"ada/": b"", "bo/x.ipynb": NB}))
    assert names(gathered(path)) == {"ada": [], "bo": ["x.ipynb"]}


@posix_only
def test_backslashes_and_decomposed_names(hand_in):
    found = hand_in(["Zoe\u0308\\work\\x.ipynb", "<b>/x.ipynb"])
    assert names(found) == {"Zoë": ["work/x.ipynb"], "<b>": ["x.ipynb"]}


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no backslash in a folder's name.")
def test_a_folder_named_with_a_backslash_is_one_student(tmp_path):
    for name in ("CAMPUS\\ada", "CAMPUS\\bo"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "x.ipynb").write_bytes(NB)
    assert names(gathered(tmp_path)) == {"CAMPUS\\ada": ["x.ipynb"], "CAMPUS\\bo": ["x.ipynb"]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp850"])
def test_names_with_no_declared_encoding(tmp_path, encoding):
    name = "Zoë Müller".encode(encoding)
    content = zipped({"#" * len(name) + "/x.ipynb": NB}).replace(b"#" * len(name), name)
    assert list(gathered(saved(tmp_path, content))) == ["Zoë Müller"]


def test_a_name_from_western_european_windows(tmp_path):
    name = "Søren Ávila".encode("cp850")
    content = zipped({"#" * len(name) + "/x.ipynb": NB}).replace(b"#" * len(name), name)
    assert list(gathered(saved(tmp_path, content))) == ["Søren Ávila"]


def test_a_name_in_the_unicode_field(tmp_path):
    info, name = zipfile.ZipInfo("__/x.ipynb"), "李/x.ipynb".encode()
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"__/x.ipynb")) + name
    assert list(gathered(saved(tmp_path, zipped({info: NB})))) == ["李"]


@posix_only
def test_links_pipes_and_old_names_on_disk(tmp_path):
    folder = tmp_path / os.fsdecode(b"Zo\xeb")
    folder.mkdir()
    (folder / "x.ipynb").write_bytes(NB)
    (folder / "link.ipynb").symlink_to(folder / "x.ipynb")
    os.mkfifo(folder / "pipe.ipynb")
    (tmp_path / "bo").symlink_to(folder)
    found = gathered(tmp_path)
    assert names(found) == {"Zoë": ["x.ipynb"], "bo": []}
    assert found["Zoë"].refused == (
        "link.ipynb is a link, and links are not followed.",
        "pipe.ipynb is not an ordinary file.",
    )


def test_links_and_paths_that_leave_a_zip(tmp_path):
    link = zipfile.ZipInfo("ada/link.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = [link, "ada/x.ipynb", "ada/../../y.ipynb", "../z.ipynb", "/a.ipynb", "C:\\b.ipynb"]
    path = saved(tmp_path, zipped(dict.fromkeys(files, NB)))
    found = gathered(path)
    assert [name for files in names(found).values() for name in files] == ["x.ipynb"]
    assert sorted(why.split()[0] for each in found.values() for why in each.refused) == [
        *("../../y.ipynb", "../z.ipynb", "/a.ipynb", "C:/b.ipynb", "link.ipynb")
    ]
    assert list(tmp_path.iterdir()) == [path]


def test_encrypted_and_oddly_compressed_members(hand_in):
    locked = bytearray(zipped({"x.ipynb": NB}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    odd = zipped({"x.ipynb": NB}, zipfile.ZIP_BZIP2)
    found = hand_in({"ada/a.zip": bytes(locked), "bo/b.zip": odd, "cy/x.ipynb": NB})
    assert "a.zip/x.ipynb is encrypted" in found["ada"].refused[0]
    assert "b.zip/x.ipynb is compressed by an unusual method" in found["bo"].refused[0]
    assert names(found)["cy"] == ["x.ipynb"]


def test_a_damaged_member_fails_alone(tmp_path):
    content = zipped({"ada/x.ipynb": b"right", "bo/x.ipynb": NB}, zipfile.ZIP_STORED)
    with collect(saved(tmp_path, content.replace(b"right", b"wrong"))) as (ada, bo):
        with pytest.raises(Ungradable, match="x.ipynb is damaged"):
            ada.files[0].read()
        assert bo.files[0].read() == NB


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"x.ipynb": NB})


@pytest.mark.parametrize(
    ("module", "limit", "value", "files", "message"),
    [
        (archives, "MAX_FILE_BYTES", 99, {"x.ipynb": b" " * 100}, "x.ipynb is 0 MB, past"),
        (archives, "MAX_INDEX_BYTES", 500, dict.fromkeys("abcdefghijklm", b""), "too many files"),
        (archives, "MAX_ZIP_DEPTH", 4, {"a.zip": nested(4)}, "limit of 4 zips"),
        (intake, "MAX_DEPTH", 30, {"a/" * 2000 + "x.ipynb": NB}, "limit of 30 folders"),
        (intake, "MAX_ITEMS", 5, dict.fromkeys("abcdef", b""), "limit of 5 files"),
        (intake, "MAX_ZIPS", 2, {f"{n}.zip": nested(0) for n in range(3)}, "limit of 2 zips"),
        (intake, "MAX_NOTEBOOKS", 2, {f"{n}.ipynb": NB for n in range(3)}, "2.ipynb and all after"),
        (intake, "MAX_BYTES", 1000, {f"{n}.ipynb": NB * 99 for n in range(3)}, "MB a student"),
    ],
)
def test_limits_refuse_one_student(hand_in, monkeypatch, module, limit, value, files, message):
    monkeypatch.setattr(module, limit, value)
    found = hand_in({"ada/all.zip": zipped(files), "bo/x.ipynb": NB})
    assert message in found["ada"].refused[0]
    assert (names(found)["bo"], found["bo"].refused) == (["x.ipynb"], ())


def test_what_is_not_a_batch(tmp_path):
    with pytest.raises(CourseError, match="holds no submissions"):
        gathered(tmp_path)
    with pytest.raises(CourseError, match="There is no"):
        gathered(tmp_path / "missing")
    with pytest.raises(CourseError, match="two.zip is damaged or cut short"):
        gathered(saved(tmp_path, nested(0)[:-30]))


def test_threads_read_their_own_files_and_memory_stays_flat(tmp_path):
    def work(student):
        return random.Random(student).randbytes(100_000)

    files = {f"s{n}/a.zip": zipped({"x.ipynb": work(f"s{n}")}) for n in range(100)}
    path = saved(tmp_path, zipped(files))
    tracemalloc.start()
    try:
        with collect(path) as submissions, ThreadPoolExecutor(4) as pool:
            same = list(
                pool.map(lambda s: s.files[0].read() == work(s.person.student), submissions)
            )
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert same == [True] * 100
    assert peak < path.stat().st_size / 4
