import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cogwork.course.authoring.outputs import with_outputs


@pytest.mark.slow
def test_a_practice_problem_is_not_stored_in_the_master(tmp_path):
    cells = [new_code_cell("print(6 * 7)"), new_code_cell("1", metadata={"tags": ["practice"]})]
    text, practice = with_outputs(tmp_path, new_notebook(cells=cells)).cells
    assert (text.outputs[0].text, practice.outputs) == ("42\n", [])
