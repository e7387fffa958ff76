"""A Python that lacks what a browser's lacks, and the lessons as a page is given them."""

import json
import subprocess
import sys
from contextlib import contextmanager
from zipfile import ZipFile

import pytest

from cogwork.course.book import plans

from ..checks.seat import COURSE
from .cases import UNHURRIED

WORKER = f"""
import json, sys
sys.modules.update(scipy=None, matplotlib=None, control=None, IPython=None)
from cogwork.checks.judging import search
from cogwork.inpage import answer
search.SECONDS = {UNHURRIED}
for line in sys.stdin:
    reply = json.loads(answer(*json.loads(line)))
    print(json.dumps(reply | {{"has_sympy": "sympy" in sys.modules}}), flush=True)
"""


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """`unpacked("02")` is the folder of that lesson's zip."""
    site = tmp_path_factory.mktemp("site")

    def folder_of(lesson, form_only=False):
        name = COURSE.lesson(lesson)
        if not (folder := site / f"{name}-{form_only}").exists():
            plans.write(COURSE, name, site, form_only)
            with ZipFile(site / "lessons" / name / "lesson.zip") as archive:
                archive.extractall(folder)
        return folder

    return folder_of


@pytest.fixture(scope="session")
def new_python():
    """`with new_python() as ask` gives `ask(folder, **request)`, in a process of its own."""

    @contextmanager
    def started():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", WORKER], **pipes) as worker:

            def ask(folder, **request):
                print(json.dumps([str(folder), json.dumps(request)]), file=worker.stdin, flush=True)
                return json.loads(worker.stdout.readline())

            yield ask

    return started


@pytest.fixture(scope="session")
def ask(new_python):
    with new_python() as ask:
        yield ask


@pytest.fixture(scope="session")
def check(ask, unpacked):
    def reply_to(exercise, source, **more):
        return ask(unpacked(exercise[:2]), do="check", exercise=exercise, source=source, **more)

    return reply_to
