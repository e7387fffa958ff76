"""For credit: a key that knows only the form of each answer, and the verdict that it can give."""

from collections.abc import Sequence

import numpy as np

from cogwork.checks.keys import KEY_FORMAT, Data
from cogwork.checks.probing.reading import Slip, require_shape
from cogwork.checks.verdict import Status, Verdict

WHEN_JUDGED = "Whether it is right is decided when it is graded."

# Named one by one, so that nothing added to a practice key gets here by accident. The points of a
# symbolic answer stay behind: they tell which symbols it has, and an equation's satisfy it.
_ASKED = ("unit", "options", "arguments", "cases", "returns", "forbid")


def form_key(practice: Data) -> Data:
    """A practice key without its answers, mistakes, hints, remarks and tolerances."""
    exercises = {
        name: {
            "form_only": True,
            "nudge": exercise["nudge"],
            "checklist": exercise["checklist"],
            "parts": [_form_of(part) for part in exercise["parts"]],
        }
        for name, exercise in practice["exercises"].items()
    }
    return {"format": KEY_FORMAT, "exercises": exercises}


def _form_of(part: Data) -> Data:
    ask = {field: part["ask"][field] for field in _ASKED if field in part["ask"]}
    form = {"name": part["name"], "kind": part["kind"], "ask": ask}
    match part["kind"]:
        case "number":
            form["shape"] = list(np.shape(part["right"]))
        case "expression":
            form["shape"] = list(np.shape(part["right"])[1:])
        case "function":
            form["shape"] = [[list(np.shape(output)) for output in case] for case in part["right"]]
    return form


def judge_form(exercise: Data, seen: Sequence[Data]) -> Verdict:
    """The verdict on an exercise of a form key, given what the probe saw in this same process."""
    waiting, notes = [], []
    for part, one in zip(exercise["parts"], seen, strict=True):
        name = f"`{part['name']}`"
        try:
            if "slip" in one:
                raise Slip(one["slip"]["name"], one["slip"]["text"])
            if one:
                _require_form(part, one)
            else:
                waiting.append(name)
        except Slip as slip:
            return Verdict(Status.SLIP, f"{name} {slip.text}", slip.name, subject=part["name"])
        if part["kind"] == "equation" and one.get("bare"):
            notes.append(f"{name} is not written `sp.Eq(left, right)`, so it is taken to equal 0.")
    if waiting:
        advice = f"Write {', '.join(waiting)}, run that cell, then run this one."
        return Verdict(Status.UNTRIED, advice=advice)
    return Verdict(Status.FORMED, "\n".join([WHEN_JUDGED, *notes]))


def _require_form(part: Data, seen: Data) -> None:
    match part["kind"]:
        case "number":
            require_shape(np.shape(seen["value"]), tuple(part["shape"]), comma=seen["comma"])
        case "expression":
            require_shape(tuple(seen["shape"]), tuple(part["shape"]), comma=seen["comma"])
        case "function":
            subjects = [f"a value for `{name}`" for name in part["ask"]["returns"]] or ["a result"]
            for outputs, shapes in zip(seen["value"], part["shape"], strict=True):
                for subject, output, shape in zip(subjects, outputs, shapes, strict=True):
                    require_shape(np.shape(output), tuple(shape), f"returns {subject} that is")
