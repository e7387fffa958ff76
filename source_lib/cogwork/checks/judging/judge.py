"""The half of a check that compares what a probe saw with the key. It runs no student code."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cogwork.checks.judging import designs, inference, relations
from cogwork.checks.judging.comparing import Tolerance
from cogwork.checks.keys import Data
from cogwork.checks.probing.reading import Slip, require_shape
from cogwork.checks.verdict import Status, Verdict

MAX_CALL_TEXT = 100
MAX_PROBE_TEXT = 1000


def judge(exercise: Data, seen: Any) -> Verdict:
    """The verdict on an exercise, given what the probe saw of each part."""
    parts = exercise["parts"]
    verdicts = _judge_parts(parts, seen)
    names = [f"`{part['name']}`" for part in parts]
    right = [name for name, verdict in zip(names, verdicts, strict=True) if verdict.passed]
    if len(right) == len(parts):
        return Verdict(Status.PASSED, exercise["remark"])
    so_far = [f"Right so far: {', '.join(right)}."] if right else []
    for part, verdict in zip(parts, verdicts, strict=True):
        if verdict.status in (Status.WRONG, Status.SLIP):
            message, subject = verdict.message, verdict.subject
            if len(parts) > 1 and not subject:
                message, subject = f"`{part['name']}`: {message}", part["name"]
            return replace(verdict, message="\n".join([*so_far, message]), subject=subject)
    waiting = ", ".join(name for name in names if name not in right)
    return Verdict(
        Status.UNTRIED,
        "".join(so_far),
        advice=f"Write {waiting}, run that cell, then run this one.",
    )


def judge_unseen(unseen: Data, seen: Any) -> Verdict:
    """The verdict on inputs that the student has not seen, of which it gives nothing away."""
    for part, verdict in zip(unseen["parts"], _judge_parts(unseen["parts"], seen), strict=True):
        if not verdict.passed:
            message = (
                f"`{part['name']}` is right on the practice inputs, but not on others. It must "
                "work for any input, from its arguments alone."
            )
            return Verdict(Status.WRONG, message, "fails on unseen inputs", subject=part["name"])
    return Verdict(Status.PASSED)


def judge_part(part: Data, seen: Any) -> Verdict:
    """The verdict on one variable. `seen` comes from the student's process: it may be anything."""
    try:
        verdict = Verdict(Status.UNTRIED)
        if "value" in seen:
            verdict = _judge_value(part, seen)
        if "slip" in seen and not verdict.passed:
            return _slip(part, Slip(_text(seen["slip"]["name"]), _text(seen["slip"]["text"])))
        return verdict
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return _slip(part, Slip("unreadable", "cannot be evaluated."))


def _judge_parts(parts: list[Data], seen: Any) -> list[Verdict]:
    if not isinstance(seen, list | tuple) or len(seen) != len(parts):
        seen = [None] * len(parts)
    return [judge_part(part, one) for part, one in zip(parts, seen, strict=True)]


def _text(untrusted: Any) -> str:
    """Text from the probe, short enough to show and fit to be written to a file."""
    return str(untrusted)[:MAX_PROBE_TEXT].encode(errors="replace").decode()


def _judge_value(part: Data, seen: Data) -> Verdict:
    try:
        with np.errstate(all="ignore"):
            return JUDGES[part["kind"]](part, seen)
    except Slip as slip:
        return _slip(part, slip)


def _number(part: Data, seen: Data) -> Verdict:
    got, right = np.array(seen["value"], dtype=float), np.array(part["right"])
    require_shape(got.shape, right.shape, comma=seen["comma"])
    tolerance = Tolerance(**part["tolerance"])
    if "limits" in part:
        return _design(part, got, tolerance)
    return _known(part, lambda known: tolerance.agree(got, known)) or _wrong(
        part, inference.about_numbers(got, right, tolerance)
    )


def _design(part: Data, got: np.ndarray, tolerance: Tolerance) -> Verdict:
    if (shortfall := designs.shortfall(part["limits"], got)) is None:
        return Verdict(Status.PASSED)
    verdict = replace(_wrong(part, shortfall[:2]), hint=shortfall[2])
    for mistake in part["mistakes"]:
        if tolerance.agree(got, mistake["value"]):
            message = f"{verdict.message}\n{mistake['hint']}"
            return replace(verdict, message=message, mistake=mistake["name"], hint=mistake["hint"])
    return verdict


def _expression(part: Data, seen: Data) -> Verdict:
    got, right = np.array(seen["value"], dtype=float), np.array(part["right"])
    require_shape(got.shape[1:], right.shape[1:], comma=seen["comma"])
    require_shape(got.shape, right.shape)
    _refuse_symbols(seen, allowed=part["ask"]["points"])
    tolerance = Tolerance(**part["tolerance"])
    varied = [_text(seen["names"].get(name, name)) for name in part["ask"]["points"]]
    return _known(part, lambda known: tolerance.agree(got, known)) or _wrong(
        part, inference.about_expression(got, right, tolerance, varied)
    )


def _equation(part: Data, seen: Data) -> Verdict:
    held, uses = relations.examine(part, seen["value"])
    seen = seen | {"uses": uses}
    _refuse_symbols(seen, allowed=part["ask"]["points"])
    # An equation that several relations satisfy, such as a squared one, says less than the answer.
    if verdict := _known(part, lambda known: held == np.ravel(known).tolist()):
        if verdict.passed:
            _refuse_symbols(seen, allowed=part["symbols"])
        return verdict
    if seen["bare"]:
        raise Slip("no equation", "should be an equation, written `sp.Eq(left, right)`.")
    _refuse_symbols(seen, allowed=part["symbols"])
    if part["right"] in held:
        return _wrong(part, ("too weak", "is true, but false relations satisfy it too."))
    if held:
        return _wrong(part, ("sign", "has a wrong sign. Check the positive directions."))
    if missing := [name for name in part["symbols"] if name not in seen["uses"]]:
        name = _text(seen["names"].get(missing[0], missing[0]))
        return _wrong(part, ("missing symbol", f"does not depend on `{name}`, and should."))
    return _wrong(part, inference.UNKNOWN)


def _function(part: Data, seen: Data) -> Verdict:
    ask, tolerance = part["ask"], Tolerance(**part["tolerance"])
    got = [[np.array(output, dtype=float) for output in case] for case in seen["value"]]

    def agreement(known: list[list[Any]]) -> Iterator[list[bool]]:
        for outputs, wanted in zip(got, known, strict=True):
            yield [tolerance.agree(*pair) for pair in zip(outputs, wanted, strict=True)]

    verdict = _known(part, lambda known: all(map(all, agreement(known))))
    if verdict and (verdict.passed or not ask["returns"]):
        return verdict
    agrees = np.array(list(agreement(part["right"])))
    output, case = np.argwhere(~agrees.T)[0]
    if verdict:
        differs = ask["returns"][output]
        if _mentions(verdict.hint or "", differs):
            return verdict
        message = f"{verdict.message}\nThe first quantity that differs is `{differs}`."
        return replace(verdict, message=message)

    subject = f"a value for `{ask['returns'][output]}`" if ask["returns"] else "a result"
    values = [outputs[output] for outputs in got]
    rights = [np.array(outputs[output]) for outputs in part["right"]]
    for value, right in zip(values, rights, strict=True):
        require_shape(value.shape, right.shape, f"returns {subject} that is")
    name, text = inference.about_results(values, rights, tolerance)
    cases = [dict(zip(ask["arguments"], inputs, strict=True)) for inputs in ask["cases"]]
    lines = [
        f"returns {subject} that {text}",
        _describe_call(part["name"], cases[case], values[case] if not ask["returns"] else None),
        inference.about_cases(cases, [all(row) for row in agrees]),
    ]
    return _wrong(part, (name, "\n".join(filter(None, lines))))


def _mentions(message: str, name: str) -> bool:
    """Whether the message names the quantity. Outside backticks, "a" and "I" are only words."""
    text = " ".join(message.split("`")[1::2]) if name in ("a", "A", "I") else message
    return bool(re.search(rf"(?<![\w']){re.escape(name)}(?!\w)", text))


def _choice(part: Data, seen: Data) -> Verdict:
    got, right = seen["value"], part["right"]
    if len(right) == 1 and len(got) > 1:
        raise Slip("several options", "must be just one of the options.")
    if verdict := _known(part, lambda known: got == known):
        return verdict
    for mistake in part["mistakes"]:
        if mistake["value"] in set(got) - set(right):
            return _hinted(part, mistake)
    return _wrong(part, ("incomplete", "holds only true options, but not all of them."))


JUDGES: dict[str, Callable[[Data, Data], Verdict]] = {
    "number": _number,
    "expression": _expression,
    "equation": _equation,
    "function": _function,
    "choice": _choice,
}


def _known(part: Data, matches: Callable[[Any], bool]) -> Verdict | None:
    """The verdict, if the answer is the right one or a known mistake."""
    if matches(part["right"]):
        return Verdict(Status.PASSED)
    for mistake in part["mistakes"]:
        if matches(mistake["value"]):
            return _hinted(part, mistake)
    return None


def _hinted(part: Data, mistake: Data) -> Verdict:
    hint = mistake["hint"]
    subject = part["name"] if hint.startswith(f"`{part['name']}`") else ""
    return Verdict(Status.WRONG, hint, mistake["name"], hint, subject=subject)


def _wrong(part: Data, finding: inference.Finding) -> Verdict:
    name, text = finding
    return Verdict(Status.WRONG, f"`{part['name']}` {text}", name, subject=part["name"])


def _slip(part: Data, slip: Slip) -> Verdict:
    return Verdict(Status.SLIP, f"`{part['name']}` {slip.text}", slip.name, subject=part["name"])


def _refuse_symbols(seen: Data, allowed: Sequence[str]) -> None:
    for name, spelling in seen["uses"].items():
        if name not in allowed:
            raise Slip(
                "unknown symbol",
                f"holds the symbol `{_text(seen['names'].get(name, spelling))}`, which has no "
                "place in this answer. Is it misspelt, or is it still to be replaced?",
            )


def _describe_call(name: str, case: Data, value: np.ndarray | None) -> str:
    shown = {k: v.get("array", v) if isinstance(v, dict) else v for k, v in case.items()}
    call = f"{name}({', '.join(f'{argument}={v!r}' for argument, v in shown.items())})"
    if len(call) > MAX_CALL_TEXT or "{" in call:
        return ""
    if value is None or value.size > 1:
        return f"This was for `{call}`."
    return f"For `{call}` it gave {float(value):.6g}."
