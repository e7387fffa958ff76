"""A function's practice inputs are strong enough: they refuse single edits of its solution.

The edits are those of `judging/edits.py`, but for added factors and terms, which are tens of
thousands. Of the edits that put one variable for another, a seeded quarter is tried. No statement
is moved. equivalent/rules.py drops edits that plainly change nothing. Any other such edit is
listed in equivalent/NN.toml, under its exercise:

    positive = ["mass"]    # never negative, so `abs` changes nothing
    "Why these change no result, for any allowed input." = ["the edited line", ...]
"""

import ast
import pickle
import signal
import tomllib
import zlib
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.judging.composing import flat
from cogwork.checks.judging.edits import Fault, applied, edits_of
from cogwork.checks.probing.packing import unpack

from .equivalent import rules
from .seat import COURSE, seated

LISTS = Path(__file__).with_name("equivalent")
LEFT_OUT = {Fault.FACTOR, Fault.TERM}
CPU_SECONDS_A_MUTANT = 1


@cache
def statement(line):
    """One line of a function as a tree, even if it opens a block."""
    return ast.parse(line.strip() + " pass" * line.endswith(":")).body[0]


def mutants(source, library):
    """For each edit to try: its line before and after, and the whole source to run."""
    tree, lines = ast.parse(source), source.split("\n")
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for edit in edits_of(source, names=library):
        old, line = source[edit.start : edit.end], lines[edit.line - 1]
        # Seeded by the edit itself, so that a change elsewhere in the cell keeps the sample.
        is_unsampled = edit.fault is Fault.NAME and zlib.crc32((line + edit.text).encode()) % 4
        is_inside = any(f.lineno <= edit.line <= f.end_lineno for f in functions)
        if edit.fault in LEFT_OUT or is_unsampled or not is_inside:
            continue
        column = len(source[: edit.start].rpartition("\n")[2].encode())
        if rules.is_set_up(statement(line), column - (len(line) - len(line.lstrip()))):
            continue
        if not adds_to_zero(edit, old, lines):
            to_run = edit._replace(text=with_rule(edit, old) or edit.text)
            yield line, applied(source, edit).split("\n")[edit.line - 1], applied(source, to_run)


def with_rule(edit, old):
    """A transpose or a swapped product, as a call of the rule that looks at its operands."""
    if edit.text == f"(({old}).T)":
        return f"_rules.transposed({old})"
    match edit.fault is Fault.ORDER and statement(f"({old})").value:
        case ast.BinOp(left, ast.MatMult(), right):
            return f"_rules.swapped_product({ast.unparse(left)}, {ast.unparse(right)})"


def adds_to_zero(edit, old, lines):
    """Whether the edit puts `+=` for `=` in an entry of an array that began as zeros."""
    if edit.fault is not Fault.UPDATE or edit.text.split(" += ")[0] != old.split(" = ")[0]:
        return False
    set_ups = [line.split(" = ")[0] for line in lines if "zeros(" in line]
    return any(old.split("[")[0] in names.strip().split(", ") for names in set_ups)


@contextmanager
def cpu_limit():
    def give_up(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_A_MUTANT, 0.05)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def trials(parts):
    """Each input alone, the smallest first: name, pickled arguments, outputs and tolerance."""
    each = [
        (part["name"], pickle.dumps(unpack(case)), flat(right), Tolerance(**part["tolerance"]))
        for part in parts
        for case, right in zip(part["ask"]["cases"], part["right"], strict=True)
    ]
    return sorted(each, key=lambda trial: len(trial[1]))


def passes(source, namespace, inputs):
    names = namespace | {"_rules": rules}
    try:
        exec(source, names)
        return all(
            tolerance.agree(flat(names[name](*pickle.loads(arguments))), right)
            for name, arguments, right, tolerance in inputs
        )
    except Exception:
        return False


def survivors(seat, exercise, parts, positive):
    """The edited lines with which the solution still passes."""
    seat.go_to(exercise)
    source, namespace = ast.unparse(ast.parse(seat.solutions[exercise])), seat.shell.user_ns
    inputs = trials(parts)
    assert passes(source, namespace, inputs)
    library = [name for name, value in namespace.items() if callable(value) and name[0] != "_"]
    for line, edited, mutant in mutants(source, library):
        with cpu_limit():
            survives = passes(mutant, namespace, inputs)
        if survives and (
            "_rules." in mutant
            or not rules.same_by_algebra(statement(line), statement(edited), positive)
        ):
            yield ast.unparse(statement(edited)).split("\n")[0]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="A mutant may loop for ever.")
@pytest.mark.parametrize("lesson", COURSE.master_names())
def test_every_edit_that_changes_a_function_is_refused(lesson):
    path = LISTS / f"{lesson[:2]}.toml"
    listed = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    found, equivalent = set(), set()
    with seated(lesson) as seat:
        for exercise, key in seat.keys.items():
            if parts := [part for part in key["parts"] if part["kind"] == "function"]:
                reasons = listed.pop(exercise, {})
                lines = survivors(seat, exercise, parts, reasons.pop("positive", []))
                found |= {f"{exercise}: {line}" for line in lines}
                equivalent |= {f"{exercise}: {line}" for some in reasons.values() for line in some}
    assert not listed, "These are not function exercises"
    assert found <= equivalent, "These pass:\n" + "\n".join(sorted(found - equivalent))
    assert equivalent <= found, "These are refused:\n" + "\n".join(sorted(equivalent - found))


@pytest.mark.parametrize(
    ("line", "edited", "is_dropped"),
    [
        ("y = a + b + c", "y = a + (b + c)", True),
        ("y = a - b + c", "y = a - (b + c)", False),
        ("y = a / n**2", "y = a / abs(n) ** 2", True),
        ("y = a / n", "y = a / abs(n)", False),
        ("y = mass[i] * a", "y = abs(mass[i]) * a", True),
        ("y = np.sum(mass * a)", "y = abs(np.sum(mass * a))", False),
        ("y = max(0, a)", "y = max(a, -0)", True),
        ("y = f(a, b)", "y = f(b, a)", False),
        ("y = A @ b", "y = A * b", False),
        ("y = X.T @ f", "y = X @ f", False),
        ("y[i] += a", "y[i] = a", False),
        ("if a >= 0:", "if a > 0:", False),
    ],
)
def test_algebra_drops_only_edits_that_change_nothing(line, edited, is_dropped):
    assert rules.same_by_algebra(statement(line), statement(edited), ["mass"]) == is_dropped
