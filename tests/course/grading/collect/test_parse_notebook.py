"""One reader takes a notebook however it was saved."""

import json

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogwork.course.grading.collect import notebooks
from cogwork.course.grading.collect.notebooks import parse_notebook
from cogwork.course.grading.model import Ungradable
from cogwork.course.grading.rebuild.choosing import rebuild

from ..slips import hand_in


def one_cell(**fields):
    return json.dumps({"cells": [{"cell_type": "code", "source": "", **fields}]}).encode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(encoding, newline):
    cell = {"cell_type": "code", "source": [f"J = 2  # kg·m² – €{newline}", "b = 3"]}
    text = json.dumps({"cells": [cell]}, indent=1, ensure_ascii=False).replace("\n", newline)
    read = parse_notebook(text.encode(encoding), "a.ipynb")
    assert read.cells[0].source == "J = 2  # kg·m² – €\nb = 3"


def version_3(notebook):
    cells = [
        {"cell_type": c.cell_type, "metadata": c.metadata}
        | {"input" if c.cell_type == "code" else "source": c.source.splitlines(True)}
        for c in notebook.pop("cells")
    ]
    notebook.update(nbformat=3, worksheets=[{"cells": cells}])


def version_4_2(notebook):
    notebook.nbformat_minor = 2
    for cell in notebook.cells:
        del cell["id"]


def colab(notebook):
    for cell in notebook.cells:
        cell.metadata.update(id=cell.pop("id"), colab={"base_uri": ""}, outputId="x")


def vs_code(notebook):
    notebook.metadata.kernelspec = {"name": "conda-env-gears", "display_name": ".venv"}
    for number, cell in enumerate(notebook.cells):
        cell.update(id=f"{number:08x}", metadata={**cell.metadata, "vscode": {"languageId": "x"}})


def one_id_for_all(notebook):
    for cell in notebook.cells:
        cell.id = "same"


def invalid_outputs(notebook):
    for cell in notebook.cells:
        cell.update(outputs=[{"output_type": "?", "text": "\ud83d"}, 3], execution_count="*")


@pytest.mark.parametrize(
    "save", [version_3, version_4_2, colab, vs_code, one_id_for_all, invalid_outputs]
)
def test_another_program_saves_the_same_work(lesson, worked, save):
    save(notebook := worked())
    read = parse_notebook(json.dumps(notebook).encode(), "a.ipynb")
    assert not list(nbformat.validator.iter_validate(read))
    assert len({cell.id for cell in read.cells}) == len(read.cells)
    assert rebuild(lesson, hand_in(notebook)) == rebuild(lesson, hand_in(worked()))


def test_half_an_emoji_is_replaced():
    assert parse_notebook(one_cell(source="# \ud83d"), "a").cells[0].source == "# \ufffd"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(data, cause, id=cause)
        for data, cause in [
            (b"\xef\xbb\xbf \n", "is empty"),
            (one_cell()[:-2], "cut short"),
            (b"%PDF-1.7\xff", "a PDF"),
            (b"<!DOCTYPE html>", "a web page"),
            (b"x = 1", "not a notebook"),
            (b'{"a": 1}', "has no cells"),
            (b'{"cells":\n[,]}', "damaged at line 2"),
            (b'{\n<<<<<<< HEAD\n"cells": []}', "merge conflict"),
            (one_cell(source=3), "Cell 1 of"),
            (b'{"cells": ' + b"[" * 200 + b"]" * 200 + b"}", "nested"),
            (b'{"cells": ' + b"[" * 200_000, "100 levels"),
            (json.dumps({"cells": [{}] * 2001}).encode(), "2001 cells"),
            (one_cell(source="x" * 2_000_001), "2,000,000 characters"),
        ]
    ],
)
def test_the_cause_of_a_refusal_is_named(data, cause):
    with pytest.raises(Ungradable, match=cause) as refusal:
        parse_notebook(data, "mine.ipynb")
    assert "mine.ipynb" in str(refusal.value)


def test_the_limit_of_size(monkeypatch):
    monkeypatch.setattr(notebooks, "MAX_BYTES", 10**6)
    with pytest.raises(Ungradable, match="over 1 MB"):
        parse_notebook(b" " * (10**6 + 1), "a.ipynb")


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "tags", "nbgrader", "grade_id"]), inner)
    ),
)


@given(st.sampled_from(["code", "markdown"]), JSON, JSON, JSON)
def test_odd_metadata_never_spoils_a_cell(kind, name, metadata, attachments):
    data = one_cell(cell_type=kind, source="x", id=name, metadata=metadata, attachments=attachments)
    read = parse_notebook(data, "a.ipynb")
    assert read.cells[0].source == "x"
    assert not list(nbformat.validator.iter_validate(read))
