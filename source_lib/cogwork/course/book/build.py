"""Gather the book's pages, run Sphinx on them, and check what it makes."""

import hashlib
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from cogwork.course.book import destination, downloads, lessons, pages, plans, runtime
from cogwork.course.book.links import broken_links
from cogwork.course.errors import CourseError
from cogwork.course.files import PACKAGE, course_files
from cogwork.course.layout import Course

_TOOLS = ["sphinx", "myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline", "resvg_py"]
_THEME = Path(__file__).parent / "theme"
# A live book holds a digest of all that it was made from.
_MADE_FROM = ".made-from"


def build(
    course: Course,
    out: Path,
    for_credit: Collection[str] = (),
    address: str = "",
    warn: Callable[[str], None] = print,
) -> Path:
    """Write the book into `out`, and return its front page. A failure leaves `out` as it was.

    The lessons `for_credit` get form-only checks. `address` is where the book will be published.
    `warn` is told if the book is not live, or gives away what the last one kept back.
    """
    names = course.master_names()
    if not names:
        raise CourseError(
            f"The book is made from the masters, and {course.solutions} has none. "
            "`cogwork init DIR --instructor` lays out a course that has them."
        )
    for_credit = course.lessons_meant(for_credit)
    destination.require_free(out)
    if missing := [tool for tool in _TOOLS if find_spec(tool) is None]:
        raise CourseError(
            f"The book needs {', '.join(missing)}. Run `python start.py book`, which installs "
            'its tools, or install the package again with its extra, as in `".[book]"`.'
        )
    with TemporaryDirectory(prefix="cogwork-book-") as scratch:
        source, site = Path(scratch).resolve() / "source", Path(scratch).resolve() / "site"
        made_from = _made_from(course, for_credit, address)
        downloads.write(course, names, site, for_credit, address)
        lacking = _write_python(course, names, site, for_credit)
        live = not lacking
        titles = {n: lessons.write(course, n, source, site, live, n in for_credit) for n in names}
        pages.write(course, titles, source, live, for_credit)
        if live:
            (source / ".live").touch()
        _run_sphinx(source, site)
        if live:
            runtime.stamp(site)
        _refuse(broken_links(site))
        opened = sorted(set(names) & destination.form_only(out) - set(for_credit))
        (site / _MADE_FROM).touch()
        destination.publish(site, out)
    # Last, so that an interrupted copy does not pass for a current book.
    (out / _MADE_FROM).write_text(made_from if live else "", "utf-8")
    if lacking:
        warn(f"This book can be read, but its exercises cannot be answered in the page.\n{lacking}")
    for name in opened:
        warn(
            f"The last book had {name} for credit, and this one holds its key. If that is wrong, "
            f"build again with `--for-credit {name}` before you publish."
        )
    return out / "index.html"


def is_current(course: Course, out: Path, for_credit: Collection[str], address: str) -> bool:
    """Whether `out` holds the live book that `build` would write."""
    record = out / _MADE_FROM
    if not (record.is_file() and destination.is_whole(out)):
        return False
    return record.read_bytes() == _made_from(course, for_credit, address).encode()


def _made_from(course: Course, for_credit: Collection[str], address: str) -> str:
    folders = [course.lessons, course.solutions, course.root / "docs", PACKAGE]
    paths = [folder / path for folder in folders for path in course_files(folder)]
    digest = hashlib.sha256(repr((course.lessons_meant(for_credit), address)).encode())
    for path in [*paths, *course.root.glob("README.md")]:
        digest.update(bytes(path) + path.read_bytes())
    return digest.hexdigest()


def _write_python(course: Course, names: list[str], site: Path, for_credit: Collection[str]) -> str:
    """Write all that checks answers in the page. Or write none of it, and say what is missing."""
    for name in names:
        plans.write(course, name, site, name in for_credit)
    if lacking := runtime.write(site):
        for path in site.glob("lessons/*/lesson.zip"):
            path.unlink()
    return lacking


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
