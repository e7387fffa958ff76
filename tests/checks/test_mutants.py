"""A function's inputs are strong enough: each single edit of its solution is refused.

An edit that changes no result for any allowed input is listed in equivalent/NN.txt, as the
exercise, a colon and the edited line, under a comment that says why.
"""

import ast
import signal
from pathlib import Path

import pytest

from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.composing import flat
from cogwork.checks.judging.edits import Fault, applied, edits_of
from cogwork.checks.probing.probe import probe, question

from .seat import COURSE, seated

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="A mutant may loop for ever."),
]
LISTS = Path(__file__).with_name("equivalent")
# These add what no line suggests, and are thousands.
LEFT_OUT = {Fault.FACTOR, Fault.TERM}


def give_up(*_):
    raise TimeoutError


def passes(part, source, namespace):
    """Whether the function is right on every practice input, tried one at a time."""
    names = namespace | {"_ih": []}
    exec(source, names)
    for case, right in zip(part["ask"]["cases"], part["right"], strict=True):
        seen = probe(question(part) | {"cases": [case], "forbid": []}, names)
        outputs = seen["value"][0] if "value" in seen else [[]] * len(right)
        agree = Tolerance(**part["tolerance"]).agree
        if not all(agree(flat(got), flat(one)) for got, one in zip(outputs, right, strict=True)):
            return False
    return True


def survivors(seat, exercise, parts):
    seat.go_to(exercise)
    source, namespace = ast.unparse(ast.parse(seat.solutions[exercise])), seat.shell.user_ns
    assert all(passes(part, source, namespace) for part in parts)
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    library = [name for name, value in namespace.items() if callable(value) and name[0] != "_"]
    for edit in edits_of(source, names=library):
        inside = any(f.lineno <= edit.line <= f.end_lineno for f in functions)
        # A transposed vector is the same vector, and whether it is one does not depend on inputs.
        if edit.fault in LEFT_OUT or not inside or edit.text.endswith(").T)"):
            continue
        try:
            mutant = ast.unparse(ast.parse(applied(source, edit)))
            signal.setitimer(signal.ITIMER_VIRTUAL, 2)
            survives = mutant != source and all(passes(part, mutant, namespace) for part in parts)
        except Exception:
            continue
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if survives:
            yield f"{exercise}: {mutant.splitlines()[edit.line - 1].strip()}"


@pytest.mark.parametrize("lesson", COURSE.master_names())
def test_every_edit_that_changes_a_function_is_refused(lesson):
    listed = LISTS / f"{lesson[:2]}.txt"
    lines = listed.read_text("utf-8").splitlines() if listed.exists() else []
    previous = signal.signal(signal.SIGVTALRM, give_up)
    found = set()
    with seated(lesson) as seat:
        for exercise, key in seat.keys.items():
            if parts := [part for part in key["parts"] if part["kind"] == "function"]:
                found.update(survivors(seat, exercise, parts))
    signal.signal(signal.SIGVTALRM, previous)
    equivalent = {line for line in lines if line and not line.startswith("#")}
    assert found <= equivalent, "These pass:\n" + "\n".join(sorted(found - equivalent))
    assert equivalent <= found, "These are refused:\n" + "\n".join(sorted(equivalent - found))
