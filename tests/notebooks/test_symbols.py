"""A student may run on to the end of a lesson, and then come back to any exercise."""

import re
import symtable

import pytest
import sympy as sp
from IPython.core.inputtransformer2 import TransformerManager

from cogwork.course.authoring.masters import DRAWING_TAGS, role

from ..checks.seat import seated


def scopes(cell):
    """The cell's table of names, and then those of its functions."""
    tables = [symtable.symtable(TransformerManager().transform_cell(cell.source), cell.id, "exec")]
    for table in tables:
        tables += table.get_children()
    return tables


def names_set(cell):
    symbols = scopes(cell)[0].get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def names_mentioned(prompt, answer):
    """The names in the model answer or in the prompt's code, less a function's own."""
    symbols = [symbol for table in scopes(answer) for symbol in table.get_symbols()]
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`(.+?)`", prompt.source))))
    own = {s.get_name() for s in symbols if not s.is_global()}
    return (quoted - own) | {s.get_name() for s in symbols if s.is_global()}


def draws(cell):
    return bool(DRAWING_TAGS & set(cell.metadata.get("tags", ())))


def given_to(answer, above, variables):
    """The lesson's names that an answer may use: symbols, locked data, and any mentioned."""
    prompt = next(cell for cell in reversed(above) if cell.cell_type == "markdown")
    mentioned = names_mentioned(prompt, answer)
    return {
        name
        for cell in above
        if cell.cell_type == "code" and role(cell) in ("text", "given") and not draws(cell)
        for name in names_set(cell) & variables.keys()
        if role(cell) == "given" or name in mentioned or isinstance(variables[name], sp.Symbol)
    }


def is_same(before, after):
    """A symbol may be declared again, with the same name and assumptions."""
    return before is after or (isinstance(after, sp.Basic) and after == before)


def spoilt_names(seat, master):
    """Each name that is no longer, at the end of the lesson, what an exercise was given."""
    final = dict(seat.shell.user_ns)
    for index, answer in enumerate(master.cells):
        if role(answer) == "answer":
            seat.go_to(answer.id)
            then = seat.shell.user_ns
            # A seat runs no drawing, so whatever one sets counts as changed.
            drawn = {n for cell in master.cells[index:] if draws(cell) for n in names_set(cell)}
            for name in sorted(given_to(answer, master.cells[:index], then)):
                if name in drawn or not is_same(then[name], final.get(name)):
                    yield f"{name}, given to {answer.id}"
    seat.shell.user_ns.update(final)


def refused_answers(seat):
    """Run each model answer among the variables as they now stand."""
    for exercise, solution in seat.solutions.items():
        seat.run(solution)
        if (verdict := seat.check(exercise))["status"] != "passed":
            yield f"{exercise}: {verdict['message']}"


def test_no_other_cell_sets_a_name_that_an_answer_sets(master):
    """The check of an earlier exercise can be run again, and an answer spoils no example."""
    cells = [cell for cell in master.cells if cell.cell_type == "code"]
    shared = [
        f"{name} is set by {answer.id} and {cell.id}"
        for answer in cells
        if role(answer) == "answer"
        for cell in cells
        if cell is not answer
        for name in sorted(names_set(answer) & names_set(cell))
    ]
    assert shared == []


@pytest.mark.slow
def test_an_exercise_can_be_answered_after_the_whole_lesson_has_run(lesson, master, released):
    with seated(lesson) as seat:
        assert list(spoilt_names(seat, master)) == []
        assert list(refused_answers(seat)) == [], "with every exercise solved"

        seat.go_to(seat.cells[0].id)
        for cell in released.cells:
            if cell.cell_type == "code" and role(cell) != "test" and not draws(cell):
                seat.run(cell.source)
        assert list(refused_answers(seat)) == [], "with every exercise skipped"
