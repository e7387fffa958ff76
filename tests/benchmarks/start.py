"""Time a first start against plain pip: from a fresh clone to a lesson's first imports.

python tests/benchmarks/start.py

Each side has its own clone of the last commit and its own empty caches. This needs the internet.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
LESSON = "lessons/02_reflection/02_reflection.ipynb"
PYTHON = ".venv/Scripts/python.exe" if sys.platform == "win32" else ".venv/bin/python"


def with_start(course):
    return [[sys.executable, "start.py", "lab", "--help"]]


def with_pip(course):
    return [
        [sys.executable, "-m", "venv", ".venv"],
        [course / PYTHON, "-m", "pip", "install", "--editable", ".[fast,test]"],
        [course / PYTHON, "-m", "cogwork", "lab", "--help"],
    ]


def first_imports(course):
    """Those of JupyterLab's server, and then of a kernel that runs the lesson's first cell."""
    cells = json.loads((course / LESSON).read_bytes())["cells"]
    first = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    programs = ["import jupyterlab.labapp", f"import ipykernel.kernelapp\n{first}"]
    return [[course / PYTHON, "-c", program] for program in programs]


def measure(install):
    """Seconds to install, and then to import."""
    with TemporaryDirectory() as folder:
        course = Path(folder, "course")
        subprocess.run(["git", "clone", "--quiet", ROOT, course], check=True)
        caches = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "MPLCONFIGDIR"]
        variables = os.environ | {name: str(Path(folder, name)) for name in caches}
        for name in ["PYTHONPATH", "PYTHONDONTWRITEBYTECODE"]:
            variables.pop(name, None)
        seconds = []
        for commands in [install(course), first_imports(course)]:
            began = time.perf_counter()
            for command in commands:
                done = subprocess.run(command, cwd=course, env=variables, capture_output=True)
                if done.returncode:
                    sys.exit((done.stdout + done.stderr).decode(errors="replace"))
            seconds.append(time.perf_counter() - began)
        return seconds


def main():
    print("| Way | Install | First imports | In all |\n|---|---|---|---|")
    totals = []
    for name, install in [("`python start.py`", with_start), ("pip, `.[fast,test]`", with_pip)]:
        installing, importing = measure(install)
        totals.append(installing + importing)
        print(
            f"| {name} | {installing:.0f} s | {importing:.0f} s | {totals[-1]:.0f} s |", flush=True
        )
    print(f"\nA first start takes {totals[0] / totals[1]:.2f} of plain pip's time.")


if __name__ == "__main__":
    main()
