import socket

import pytest

from cogwork.course.student import lab

LESSON = "01_gears"


@pytest.fixture
def open_lab(small_course, cogwork, monkeypatch):
    monkeypatch.setattr(lab, "serve", lambda *arguments: None)
    return lambda: cogwork("lab").text


def test_a_lesson_is_copied_once(small_course, open_lab):
    mine = small_course.working_copy(LESSON)
    assert "Copied" in open_lab()
    assert mine.read_bytes() == small_course.released(LESSON).read_bytes()
    mine.write_text("my work")
    assert open_lab() == ""
    assert mine.read_text() == "my work"


def test_a_missing_key_is_restored(small_course, open_lab):
    open_lab()
    key = small_course.work / LESSON / "practice.key"
    key.unlink()
    assert "Restored" in open_lab()
    assert key.read_text() == (small_course.lessons / LESSON / "practice.key").read_text()


@pytest.mark.parametrize("name", ["01_gears.ipynb", "practice.key"])
def test_a_changed_lesson_is_announced_and_the_advice_works(small_course, open_lab, name):
    open_lab()
    mine = small_course.work / LESSON
    before = (mine / name).read_bytes()
    (small_course.lessons / LESSON / name).write_text("revised")
    for _ in range(2):
        assert "01_gears has changed" in open_lab()
    assert (mine / name).read_bytes() == before
    mine.rename(small_course.work / "01_gears_old")
    assert "changed" not in open_lab()
    assert (mine / name).read_text() == "revised"


def test_line_endings_and_a_damaged_receipt_are_no_change(small_course, open_lab):
    open_lab()
    key = small_course.lessons / LESSON / "practice.key"
    key.write_bytes(key.read_bytes().replace(b"\n", b"\r\n"))
    assert open_lab() == ""
    (small_course.work / LESSON / ".handed-out.json").write_text("[1")
    assert open_lab() == ""


def test_a_busy_port_is_named(small_course, cogwork):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        result = cogwork("lab", "--no-browser", "--port", port)
    assert result.code == 2 and f"Port {port} is in use" in result.text
