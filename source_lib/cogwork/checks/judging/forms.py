"""For credit: a key that knows only the form of each answer, and the verdict that it can give."""

from collections.abc import Sequence

from cogwork.checks.judging.findings import slipped, untried
from cogwork.checks.keys import KEY_FORMAT
from cogwork.checks.kinds import kind_of
from cogwork.checks.probing.reading import Slip
from cogwork.checks.schema import FormExercise, FormKey, FormPart, Key, Part, Seen
from cogwork.checks.verdict import Status, Verdict

WHEN_JUDGED = "Whether it is right is decided when it is graded."


def form_key(practice: Key) -> FormKey:
    """A practice key without its answers, mistakes, hints, remarks and tolerances."""
    exercises: dict[str, FormExercise] = {
        name: {
            "form_only": True,
            "nudge": exercise["nudge"],
            "checklist": exercise["checklist"],
            "parts": [_form_of(part) for part in exercise["parts"]],
        }
        for name, exercise in practice["exercises"].items()
    }
    return {"format": KEY_FORMAT, "exercises": exercises}


def _form_of(part: Part) -> FormPart:
    # Fields are copied by name, so that nothing added to a practice key gets here by accident.
    kind = kind_of(part)
    ask = {field: part["ask"][field] for field in kind.form_fields}
    form: FormPart = {"name": part["name"], "kind": part["kind"], "ask": ask}
    if (shape := kind.shape(part)) is not None:
        form["shape"] = shape
    return form


def judge_form(exercise: FormExercise, seen: Sequence[Seen]) -> Verdict:
    """The verdict on an exercise of a form key, given what the probe saw in this same process."""
    waiting, lines = [], [WHEN_JUDGED]
    for part, one in zip(exercise["parts"], seen, strict=True):
        try:
            if "slip" in one:
                found = one["slip"]
                raise Slip(found["name"], found["text"], advice=found.get("advice", ""))
            if one:
                lines.append(kind_of(part).judge_form(part, one))
            else:
                waiting.append(part["name"])
        except Slip as slip:
            return slipped(part, slip)
    return untried(waiting) if waiting else Verdict(Status.FORMED, "\n".join(filter(None, lines)))
