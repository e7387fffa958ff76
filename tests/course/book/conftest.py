"""The book's downloads of a few real lessons, and their notebooks with the masters' answers."""

import nbformat
import pytest

from cogwork.course.authoring import handout
from cogwork.course.book import downloads
from cogwork.course.layout import Course


@pytest.fixture(scope="session")
def publish(repository, tmp_path_factory, optional_module):
    """`publish(names, **options)` is a site that has only the downloads."""
    optional_module("resvg_py")

    def write(names, **options):
        site = tmp_path_factory.mktemp("site")
        with pytest.MonkeyPatch.context() as patch:  # It is slow, and has tests of its own.
            patch.setattr(handout, "require_released", lambda *_: None)
            downloads.write(Course(repository), names, site, **options)
        return site

    return write


@pytest.fixture(scope="session")
def answered(repository):
    """`answered(path)` is a lesson's notebook, with its master's answers filled in."""

    def fill(path):
        notebook = nbformat.read(path, 4)
        master = nbformat.read(Course(repository).master(path.stem), 4)
        solved = {cell.id: cell.source for cell in master.cells}
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                lines = solved[cell.id].partition("**Rubric")[0].split("\n")
                cell.source = "\n".join(line for line in lines if "###" not in line)
        return notebook

    return fill
