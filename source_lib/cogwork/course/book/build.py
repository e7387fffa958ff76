"""Gather the book's pages, run Sphinx on them, and check what it makes."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from cogwork.course.book import destination, downloads, lessons, pages
from cogwork.course.book.links import broken_links
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course

_TOOLS = ["sphinx", "myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline"]
_THEME = Path(__file__).parent / "theme"


def build(course: Course, out: Path) -> Path:
    """Write the book into `out`, and return its front page. A failure leaves `out` as it was."""
    names = course.master_names()
    if not names:
        raise CourseError(
            f"The book is made from the masters, and {course.solutions} has none. "
            "`cogwork init DIR --instructor` lays out a course that has them."
        )
    destination.require_free(out)
    if missing := [tool for tool in _TOOLS if find_spec(tool) is None]:
        raise CourseError(
            f"The book needs {', '.join(missing)}. Run `python start.py book`, which installs "
            'its tools, or install the package again with its extra, as in `".[book]"`.'
        )
    with TemporaryDirectory(prefix="cogwork-book-") as scratch:
        source, site = Path(scratch).resolve() / "source", Path(scratch).resolve() / "site"
        downloads.write(course, names, site)
        titles = {name: lessons.write(course, name, source, site) for name in names}
        pages.write(course, titles, source)
        _run_sphinx(source, site)
        _refuse(broken_links(site))
        destination.publish(site, out)
    return out / "index.html"


def _run_sphinx(source: Path, site: Path) -> None:
    # In a process of its own, Sphinx may import the whole library, which `course` may not.
    settings = source.with_name("settings")
    shutil.copytree(_THEME, settings, copy_function=shutil.copyfile)
    command = [sys.executable, "-P", "-X", "utf8", "-m", "sphinx", "--quiet", "--no-color"]
    command += ["--fail-on-warning", "--conf-dir", str(settings)]
    command += ["--doctree-dir", str(source.with_name("doctrees")), str(source), str(site)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = re.sub(re.escape(str(source)) + r"[/\\]", "", done.stderr).strip()
        _refuse(said.splitlines() or [f"Sphinx stopped with the code {done.returncode}."])


def _refuse(problems: list[str]) -> None:
    if problems:
        raise CourseError("\n".join(["No book was written. Mend these first:", *problems]))
