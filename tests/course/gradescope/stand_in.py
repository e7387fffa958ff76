"""Gradescope's folders, in a temporary one, for the tests and the benchmark. Needs root on Linux.

In place of setup.sh, which needs the network, the packages that it would install are linked from
this environment. So the grader fails here too if it imports any other.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from types import SimpleNamespace

import nbformat
import psutil
from packaging.requirements import Requirement

VERSION = f"python{sys.version_info[0]}.{sys.version_info[1]}"
# Root lacks these in Docker.
AS_IN_DOCKER = ["setpriv", "--bounding-set", "-sys_ptrace,-sys_admin,-sys_resource"]


def public_python():
    """A Python of this version that any user can run, or None. One in root's home will not do."""
    for python in (Path(sys.executable).resolve(), Path("/usr/bin", VERSION)):
        if python.exists() and all(path.stat().st_mode & 0o001 for path in python.parents):
            return python
    return None


def install(source, prefix):
    subprocess.run([public_python(), "-m", "venv", "--without-pip", prefix / "venv"], check=True)
    packages = prefix / "venv/lib" / VERSION / "site-packages"
    lines = (source / "requirements.txt").read_text().splitlines()
    waiting, tops = [Requirement(line) for line in lines if not line.startswith("#")], {}
    while waiting:
        found = distribution(waiting.pop().name)
        if found.name not in tops:
            names = {file.parts[0] for file in found.files} - {"..", "__pycache__"}
            tops[found.name] = [Path(found.locate_file(name)) for name in names]
            needs = map(Requirement, found.requires or ())
            waiting += [n for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    for top in {top for each in tops.values() for top in each}:
        if top.is_dir():
            shutil.copytree(top, packages / top.name, copy_function=_link)
        else:
            _link(top, packages / top.name)
    shutil.copytree(source / "cogwork", packages / "cogwork")


def _link(source, target):
    try:
        os.link(source, target)
    except OSError:  # It is on another disk.
        shutil.copy2(source, target)


def unpack(autograder_zip, folder):
    """Lay the folder out as Gradescope does, open to every user."""
    for name in ("source", "submission", "results"):
        (folder / name).mkdir(parents=True)
    with zipfile.ZipFile(autograder_zip) as archive:
        archive.extractall(folder / "source")
    shutil.copy(folder / "source/run_autograder", folder)
    (folder / "run_autograder").chmod(0o755)
    sign(folder, {"email": "ada@example.edu", "id": 7, "name": "Ada King"})


def sign(folder, *users):
    metadata = {"id": 1, "users": users, "previous_submissions": []}
    (folder / "submission_metadata.json").write_text(json.dumps(metadata))


def worked(course, name, sources=None):
    """A released lesson with its master's answers; `sources` replaces cells, by id."""
    notebook = nbformat.read(course.released(name), 4)
    solved = {cell.id: cell.source for cell in nbformat.read(course.master(name), 4).cells}
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            lines = solved[cell.id].partition("**Rubric")[0].split("\n")
            cell.source = "\n".join(line for line in lines if "###" not in line)
        cell.source = (sources or {}).get(cell.id, cell.source)
    return notebook


def run(folder, prefix, look_seconds=0.1):
    """Run run_autograder. The peaks are of all its processes together, in MB."""
    places = {"COGWORK_AUTOGRADER": str(folder), "COGWORK_PREFIX": str(prefix)}
    peaks = {"pss": 0, "rss": 0}
    with (folder / "results/stdout").open("w") as printed:
        process = psutil.Popen(
            [*AS_IN_DOCKER, "./run_autograder"],
            cwd=folder,
            env={"PATH": os.defpath, **places},
            stdout=printed,
            stderr=printed,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes = [each.memory_full_info() for each in family]
                for kind, peak in peaks.items():
                    peaks[kind] = max(peak, sum(getattr(size, kind) for size in sizes) >> 20)
            time.sleep(look_seconds)
    assert process.returncode == 0
    text = (folder / "results/results.json").read_text("ascii")
    printed = (folder / "results/stdout").read_text()
    return SimpleNamespace(results=json.loads(text), text=text, printed=printed, **peaks)
