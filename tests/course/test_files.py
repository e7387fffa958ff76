"""Decoding a user's file, and writing one whole or not at all."""

import errno
import os

import pytest

from cogwork.course.files import decode, replace_file

TEXT = "Zoë O’Neil, “5 €”\r\n"


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        (TEXT.encode(), "utf-8"),
        (TEXT.encode("utf-8-sig"), "utf-8"),
        (TEXT.encode("cp1252"), "windows-1252"),
        (("\ufeff" + TEXT).encode("utf-16-le"), "utf-16le"),
        (("\ufeff" + TEXT).encode("utf-16-be"), "utf-16be"),
    ],
)
def test_ordinary_encodings_give_the_same_text(saved, named):
    assert decode(saved) == (TEXT, named)


def test_neither_a_declaration_nor_a_detector_is_consulted():
    declared = '<?xml version="1.0" encoding="koi8-r"?><meta charset="koi8-r">'
    assert decode(declared.encode() + b"\xe9")[0] == declared + "é"
    assert decode(declared.encode() + b"\xe9\x81")[0] == declared + "é\x81"


def test_an_empty_file_is_decoded_without_a_warning(caplog):
    assert decode(b"") == decode(b"\xef\xbb\xbf") == ("", "utf-8")
    assert not caplog.records


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "grades.csv"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*[/\\]grades\.csv"):
        replace_file(path, b"new", sync=True)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"grades.csv": b"old"}
