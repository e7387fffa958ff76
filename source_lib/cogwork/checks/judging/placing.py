"""Say where the search found a slip."""

from collections.abc import Sequence

from cogwork.checks.judging.edits import MAKING_UP, Edit, Fault, applied
from cogwork.checks.schema import KnownMistake
from cogwork.checks.verdict import Status, Verdict

MAX_QUOTE = 70
_MAY_MAKE_UP = " If your working gives no reason for that, it may only hide another slip."


def one_slip(name: str, source: str, repairs: Sequence[Edit]) -> Verdict:
    """The verdict on the variable `name`, which any one of `repairs` would make right."""
    doubt = _MAY_MAKE_UP if all(edit.fault in MAKING_UP for edit in repairs) else ""
    return _said(name, f"is one change from right. {_place(source, repairs)}{doubt}", repairs[0])


def repeated(name: str, source: str, first: Edit) -> Verdict:
    """The verdict when one number has to be changed wherever it stands."""
    text = f"is one number from right. Check `{source[first.start : first.end]}` against the "
    return _said(name, f"{text}question, and change it wherever you use it.", first)


def pair(name: str, source: str, one: Edit, other: Edit) -> Verdict:
    """The verdict when two edits of the source, made together, mend it."""
    return _said(name, _numbered(_place(source, [one]), _place(source, [other])), one)


def two_slips(name: str, source: str, first: Edit, repairs: Sequence[Edit]) -> Verdict:
    """The verdict when any of `repairs` mends what the `first` edit leaves."""
    half_mended = applied(source, first)
    repairs = [edit._replace(line=_line_in(source, half_mended, edit.line)) for edit in repairs]
    second = _place(half_mended, repairs, quoting=source)
    return _said(name, _numbered(_place(source, [first]), second), first)


def slip_and_mistake(name: str, source: str, edit: Edit, mistake: KnownMistake) -> Verdict:
    """The verdict when the edit leaves a known mistake. It counts as that mistake."""
    text = _numbered(_place(source, [edit]), f"With that mended: {mistake['hint']}")
    return Verdict(Status.WRONG, f"`{name}` {text}", mistake["name"], mistake["hint"], subject=name)


def _said(name: str, text: str, edit: Edit) -> Verdict:
    return Verdict(Status.WRONG, f"`{name}` {text}", edit.fault.value[0], subject=name)


def _numbered(first: str, second: str) -> str:
    return f"is two changes from right.\n1. {first}\n2. {second}"


def _line_in(source: str, edited: str, line: int) -> int:
    """Where the student sees that line of the edited source, in which it may have moved."""
    text = edited.split("\n")[line - 1].strip()
    same = [at for at, own in enumerate(source.split("\n"), 1) if own.strip() == text]
    return min(same, key=lambda at: abs(at - line), default=line)


def _place(source: str, edits: Sequence[Edit], quoting: str = "") -> str:
    """Where to look. Where several edits would do, it is no narrower than all of them.

    If `source` is an edit of the student's text, `quoting`, nothing is quoted that it brought in.
    """
    # `-=` in place of `=` or `+=` is only another way to change the sign.
    signed = {edit.line for edit in edits if edit.fault is Fault.SIGN}
    edits = [edit for edit in edits if edit.fault is not Fault.UPDATE or edit.line not in signed]
    lines = sorted({edit.line for edit in edits})
    faults = list(dict.fromkeys(edit.fault.value[1] for edit in edits))
    what = ", or ".join(faults[:2]) if len(faults) <= 2 else "change one thing"
    if len(lines) > 1:
        return f"In line {', '.join(map(str, lines[:-1]))} or {lines[-1]}, {what}."
    text = source[min(edit.start for edit in edits) : max(edit.end for edit in edits)]
    quote = " ".join(text.split())
    is_fit = len(quote) <= MAX_QUOTE and quote.count("(") == quote.count(")") and "`" not in quote
    where = f", at `{quote}`" if is_fit and text in (quoting or source) else ""
    return f"In line {lines[0]}{where}, {what}."
