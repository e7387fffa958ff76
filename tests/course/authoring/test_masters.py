import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cogwork.course.authoring.masters import problems, read_master
from cogwork.course.errors import CourseError

MARKERS = ["BEGIN SOLUTION", "END SOLUTION", "BEGIN HIDDEN TESTS", "END HIDDEN TESTS"]


@pytest.fixture(scope="module")
def problems_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solutions") / "07_gears"
    return lambda make, source: problems(folder, new_notebook(cells=[make(source, id="07-a")]), {})


@pytest.fixture
def path(tmp_path):
    (tmp_path / "07_gears").mkdir()
    return tmp_path / "07_gears" / "07_gears.ipynb"


@pytest.mark.parametrize("make", [new_code_cell, new_markdown_cell])
@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("### BEGIN HIDEN TEST", "BEGIN HIDDEN TESTS"),
        ("### begin solution", "BEGIN SOLUTION"),
        ("# BEGIN SOLUTION", "BEGIN SOLUTION"),
        ("## Begin_Solution", "BEGIN SOLUTION"),
        ("# beginsolution", "BEGIN SOLUTION"),
        ("### START SOLUTION", "BEGIN SOLUTION"),
        ("### SOLUTION END", "END SOLUTION"),
        ("# end of solution", "END SOLUTION"),
        ("### END\N{NO-BREAK SPACE}SOLUTION", "END SOLUTION"),
        ("x = 1  ### END SOLUTION", "END SOLUTION"),
    ],
)
def test_a_misspelt_marker_is_named_with_its_spelling(problems_of, make, line, meant):
    (problem,) = problems_of(make, line)
    assert problem.startswith(f"07_gears, cell 07-a: {line!r} is not a marker. Write '### {meant}'")


@given(st.sampled_from(MARKERS), st.integers(0, 17), st.sampled_from(["", "X", "ee", " "]))
def test_no_slip_of_one_letter_passes(problems_of, marker, index, typed):
    index %= len(marker)
    assert problems_of(new_code_cell, f"### {marker[:index]}{typed}{marker[index + 1 :]}")


@pytest.mark.parametrize(
    "line",
    ["# the solution", "# and solution", "# end position", "# Begin the simulation", "# Solution"],
)
@pytest.mark.parametrize("make", [new_code_cell, new_markdown_cell])
def test_ordinary_comments_and_headings_are_not_markers(problems_of, make, line):
    assert problems_of(make, line) == []


def test_reading_drops_what_jupyter_records_of_the_machine(path):
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "f00"}, "text/plain": "still"}
    cell = new_code_cell("a\r\nb", id="3f2a", outputs=[new_output("display_data", view)])
    cell.metadata.execution = {"iopub.status.busy": "2030-01-01T00:00:00Z"}
    metadata = {
        "kernelspec": {"name": "conda-env-mine", "display_name": "Mine"},
        "language_info": {"name": "python", "version": "3.12.1"},
        "widgets": {},
    }
    saved = json.dumps(new_notebook(cells=[cell], metadata=metadata))
    path.write_text(saved, encoding="utf-8-sig")

    notebook = read_master(path)
    (cell,) = notebook.cells
    assert (cell.id, cell.source, cell.metadata) == ("07-3f2a", "a\nb", {})
    assert cell.outputs[0].data == {"text/plain": "still"}
    assert notebook.metadata.kernelspec.name == "python3"
    assert not [word for word in ("3.12", "widgets", "Mine") if word in nbformat.writes(notebook)]


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"{}", b'{"cells": [1]}', b"\xff", b"[" * 10**5],
    ids=lambda content: repr(content[:12]),
)
def test_a_file_that_is_no_notebook_gets_a_message(path, content):
    path.write_bytes(content)
    with pytest.raises(CourseError, match="07_gears.ipynb is not a notebook"):
        read_master(path)
