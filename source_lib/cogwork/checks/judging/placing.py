"""Say where the search found a slip."""

from collections.abc import Sequence

from cogwork.checks.judging.edits import Edit, applied
from cogwork.checks.schema import KnownMistake
from cogwork.checks.verdict import Status, Verdict

MAX_QUOTE = 70


def one_slip(name: str, source: str, repairs: Sequence[Edit]) -> Verdict:
    """The verdict on the variable `name`, which any one of `repairs` would make right."""
    return _said(name, f"is one change from right. {_place(source, repairs)}", repairs[0])


def pair(name: str, source: str, one: Edit, other: Edit) -> Verdict:
    """The verdict when two edits of the source, made together, mend it."""
    return _said(name, _numbered(_place(source, [one]), _place(source, [other])), one)


def two_slips(name: str, source: str, first: Edit, repairs: Sequence[Edit]) -> Verdict:
    """The verdict when any of `repairs` mends what the `first` edit leaves."""
    second = _place(applied(source, first), repairs, quoting=source)
    return _said(name, _numbered(_place(source, [first]), second), first)


def slip_and_mistake(name: str, source: str, edit: Edit, mistake: KnownMistake) -> Verdict:
    """The verdict when the edit leaves a known mistake. It counts as that mistake."""
    text = _numbered(_place(source, [edit]), f"With that mended: {mistake['hint']}")
    return Verdict(Status.WRONG, f"`{name}` {text}", mistake["name"], mistake["hint"], subject=name)


def _said(name: str, text: str, edit: Edit) -> Verdict:
    return Verdict(Status.WRONG, f"`{name}` {text}", edit.fault.value[0], subject=name)


def _numbered(first: str, second: str) -> str:
    return f"has two slips.\n1. {first}\n2. {second}"


def _place(source: str, edits: Sequence[Edit], quoting: str = "") -> str:
    """Where to look. Where several edits would do, it is no narrower than all of them.

    If `source` is an edit of the student's text, `quoting`, nothing is quoted that it brought in.
    """
    lines = sorted({edit.line for edit in edits})
    faults = list(dict.fromkeys(edit.fault.value[1] for edit in edits))
    what = ", or ".join(faults[:2]) if len(faults) <= 2 else "one thing is wrong"
    if len(lines) > 1:
        return f"In line {' or '.join(map(str, lines[:3]))}, {what}."
    text = source[min(edit.start for edit in edits) : max(edit.end for edit in edits)]
    quote = " ".join(text.split())
    is_fit = len(quote) <= MAX_QUOTE and quote.count("(") == quote.count(")") and "`" not in quote
    where = f", at `{quote}`" if is_fit and text in (quoting or source) else ""
    return f"In line {lines[0]}{where}, {what}."
