"""The helpers and data that a student handed in, laid out around their notebook."""

import posixpath
import re
from collections.abc import Container

from cogwork.course.files import PICTURES, decode
from cogwork.course.grading.collect import beside
from cogwork.course.grading.limits import MB
from cogwork.course.grading.model import HandedIn, Submission, Ungradable
from cogwork.course.grading.rebuild.notes import Notes

_ZIP = re.compile(r"(?<![^/])[^/]*\.zip/", re.IGNORECASE)
# Canvas renames a second upload of helpers.py to helpers-1.py.
_RESUBMITTED = re.compile(r"(?<=.)(-\d{1,3})+(?=(\.\w+)?$)")


def own_files(
    submission: Submission, notebook: str, code: str, lesson_files: Container[str], notes: Notes
) -> dict[str, bytes]:
    """The files within the limits, by their paths from the folder of the file named `notebook`.

    `code` is the student's code in that notebook. What it names is taken first.
    """
    if not submission.beside:
        return {}
    mentions = beside.Mentions(code)
    placed = {
        path: file
        for path, file in _placed(submission, notebook, mentions).items()
        if path not in lesson_files and (path in mentions or not _is_other_lessons_picture(path))
    }
    taken, left_out, room = {}, {}, beside.MAX_OWN_BYTES
    for number, path in enumerate(sorted(placed, key=mentions.rank)):
        try:
            if number >= beside.MAX_OWN_FILES or room < 0:
                raise _past_limits(path)
            content = placed[path].read()
            if (room := room - len(content)) < 0:
                raise _past_limits(path)
            taken[path] = content
        except Ungradable as error:
            left_out[path] = str(error)
    if left_out:
        helpers = (decode(data)[0] for p, data in taken.items() if p.endswith(".py"))
        mentions = beside.Mentions("\n".join([code, *helpers]))
        for path in filter(mentions.__contains__, left_out):
            notes.remark(f"The student's code names a file that was left out: {left_out[path]}")
    return taken


def _past_limits(path: str) -> Ungradable:
    limits = f"{beside.MAX_OWN_FILES} files and {beside.MAX_OWN_BYTES / MB:g} MB"
    return Ungradable(f"{path} is past the limit of {limits} in all.")


def _placed(submission: Submission, notebook: str, named: beside.Mentions) -> dict[str, HandedIn]:
    """Each file at most one folder up from the notebook, as if every zip were unpacked in place.

    Of two files at one path, the one in the notebook's own zip counts, or else the later.
    """
    folder, zips = _ZIP.sub("", notebook).split("/")[:-1], _ZIP.findall(notebook)
    placed = {}
    for file in sorted(
        submission.beside, key=lambda f: bool(zips) and _ZIP.findall(f.name) == zips
    ):
        name = file.name
        if submission.person.platform == "canvas" and "/" not in name and name not in named:
            name = _RESUBMITTED.sub("", name)
        *parts, name = _ZIP.sub("", name).split("/")
        shared = len(posixpath.commonprefix([folder, parts]))
        if len(folder) - shared <= 1:
            placed["/".join([*[".."] * (len(folder) - shared), *parts[shared:], name])] = file
    # A file cannot be laid out where another needs a folder of the same name.
    folders = {path[: slash.start()] for path in placed for slash in re.finditer("/", path)}
    return {path: file for path, file in placed.items() if path not in folders}


def _is_other_lessons_picture(path: str) -> bool:
    return bool(re.match(r"\.\./\d\d_", path)) and beside.suffix_of(path) in PICTURES
