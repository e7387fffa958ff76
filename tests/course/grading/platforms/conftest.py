"""A download, read as `cogwork grade` reads it."""

import zipfile

import pytest

from cogwork.course.grading.collect.intake import collect


@pytest.fixture(params=["zip", "wrapped zip", "folder"])
def download(request, tmp_path):
    """Each student's submission in a download of files, given by name or as a dict."""

    def read(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, "{}")
        path, wrapper = tmp_path / "download.zip", "Week 2/" if "wrapped" in request.param else ""
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(wrapper + name, content)
            if request.param == "folder":
                archive.extractall(path := tmp_path / "unpacked")
        with collect(path) as submissions:
            return {each.person.student: each for each in submissions}

    return read
