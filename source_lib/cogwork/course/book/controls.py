"""Sliders that move in the book, from frames drawn while it is built.

Frames are drawn from the students' own cells, with no answer filled in, so they reveal none.
"""

import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from matplotlib import get_cachedir
from nbformat import NotebookNode
from nbformat.v4 import new_output

from cogwork.course.layout import Course

_LIBRARY = Path(__file__).parents[2]
_PATIENCE = 1200  # seconds for one lesson
_EXPLORE = re.compile(r"\bexplore\(")
_HEADING = re.compile(r"^#+ ", re.MULTILINE)
_UNIT = re.compile(r" \((.*)\)$")


def add(course: Course, name: str, page: NotebookNode, site: Path) -> None:
    """Give the slider figures of the lesson's `page` their controls, and put frames in `site`.

    A figure that cannot be drawn keeps its still, and the reason is printed.
    """
    places = [
        place
        for place, cell in enumerate(page.cells)
        if cell.cell_type == "code" and "answer" not in cell.metadata.get("tags", ())
    ]
    while places and not _has_sliders(page.cells[places[-1]]):
        places.pop()
    if not places:
        return
    cells = [{"source": page.cells[at].source, "text": _text_around(page, at)} for at in places]
    with TemporaryDirectory(prefix="cogwork-frames-") as scratch:
        out = Path(scratch)
        for figure in _figures(course.lessons / name, cells, out):
            cell = page.cells[places[figure["cell"]]]
            alts = [output.get("data", {}).get("text/plain") for output in cell.outputs]
            if "error" in figure and _has_sliders(cell):
                print(f"{name}: a figure keeps its still. {figure['error']}", file=sys.stderr)
            elif "alt" in figure and figure["alt"] in alts:
                folder = site / "lessons" / name / figure["folder"]
                shutil.copytree(out / figure["folder"], folder, dirs_exist_ok=True)
                controls = new_output("display_data", {"text/html": _markup(figure)})
                cell.outputs.insert(alts.index(figure["alt"]) + 1, controls)


def _has_sliders(cell: NotebookNode) -> bool:
    tagged = "slider" in cell.metadata.get("tags", ())
    return bool(cell.outputs and (tagged or _EXPLORE.search(cell.source)))


def _text_around(page: NotebookNode, place: int) -> str:
    """The paragraphs just before and after a figure, which say what values to try.

    Empty only for a cell that has no sliders.
    """
    if not _has_sliders(page.cells[place]):
        return ""
    prose = ["", *(cell.source if cell.cell_type == "markdown" else "" for cell in page.cells), ""]
    before, after = prose[place].strip(), _HEADING.split(prose[place + 2])[0].strip()
    return before.split("\n\n")[-1] + "\n\n" + after.split("\n\n")[0]


def _figures(lesson: Path, cells: list[dict[str, str]], out: Path) -> list[dict[str, Any]]:
    """Put the frames in `out`, from the cache if it has them, and return their descriptions."""
    kept = Path(get_cachedir(), "cogwork-frames", _fingerprint(lesson, cells))
    with suppress(OSError, BadZipFile), ZipFile(kept.with_suffix(".zip")) as archive:
        archive.extractall(out)
        return list(json.loads(archive.read("figures.json")))
    for partial in out.glob("frames-*"):
        shutil.rmtree(partial)
    figures = _draw(lesson, cells, out)
    if not any("error" in figure and cells[figure["cell"]]["text"] for figure in figures):
        with suppress(OSError):  # Without a cache, the next build is only slower.
            shutil.make_archive(str(kept), "zip", out)
    return figures


def _fingerprint(lesson: Path, cells: list[dict[str, str]]) -> str:
    """Changes with anything that could change a frame."""
    paths = [
        path for path in lesson.rglob("[!.]*") if path.suffix not in {".ipynb", ".key", ".pyc"}
    ]
    for package in ("drives", "robots", "figures"):
        paths += (_LIBRARY / package).rglob("*.py")
    digest = hashlib.sha256(json.dumps([cells, version("matplotlib")]).encode())
    for path in sorted(filter(Path.is_file, paths), key=lambda path: path.parts[-2:]):
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:32]


def _draw(lesson: Path, cells: list[dict[str, str]], out: Path) -> list[dict[str, Any]]:
    # In a process of its own, since `course` may not import the library; in a copy, since
    # a lesson's cells may write files.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "cogwork.figures.frames", str(out)]
    with TemporaryDirectory(prefix="cogwork-lesson-") as scratch:
        copy = shutil.copytree(lesson, Path(scratch, "lesson"), copy_function=shutil.copyfile)
        settings = {"IPYTHONDIR": scratch, "MPLBACKEND": "agg", "OMP_NUM_THREADS": "1"}
        try:
            subprocess.run(
                command,
                input=json.dumps(cells).encode(),
                cwd=copy,
                env=os.environ | settings,
                capture_output=True,
                timeout=_PATIENCE,
                check=True,
            )
            return list(json.loads((out / "figures.json").read_bytes()))
        except subprocess.TimeoutExpired:
            reason = f"Drawing took over {_PATIENCE // 60} minutes."
        except subprocess.CalledProcessError as error:
            said = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            reason = f"Drawing stopped with the code {error.returncode}. {said}"
    stopped = [number for number, cell in enumerate(cells) if cell["text"]]
    return [{"cell": number, "error": reason} for number in stopped]


def _markup(figure: dict[str, Any]) -> str:
    """Hidden until theme/static/controls.js brings it to life."""
    rows = []
    for slider in figure["sliders"]:
        name, unit, *_ = *_UNIT.split(slider["label"]), ""
        said = [f"{_short(value)} {unit}".strip() for value in slider["stops"]]
        start = html.escape(said[slider["start"]])
        rows.append(
            f'<label><span>{html.escape(name)}</span><input type="range" autocomplete="off" '
            f'min="0" max="{len(said) - 1}" value="{slider["start"]}" aria-valuetext="{start}" '
            f'data-stops="{html.escape(json.dumps(said))}">'
            f'<span class="value" aria-hidden="true">{start}</span></label>'
        )
    frames = html.escape(json.dumps({key: figure[key] for key in ("folder", "strips", "titles")}))
    note = ""
    if figure["strips"]:
        note = "<p>Here each control redraws its own part of the figure. The notebook also shows "
        note += "any slight effect on the rest.</p>"
    return (
        f'<div class="controls" role="group" aria-label="Controls of the figure" hidden '
        f'data-frames="{frames}">{"".join(rows)}{note}<p role="status"></p></div>'
    )


def _short(value: float) -> str:
    return f"{float(f'{value:.4g}'):,.12g}".replace("-", "\N{MINUS SIGN}")
