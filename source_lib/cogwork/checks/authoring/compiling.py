"""Compile a lesson's exercises.py to plain data, and refuse a definition that would misjudge."""

import inspect
import re
import runpy
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cogwork.checks.authoring import sampling
from cogwork.checks.authoring.definitions import (
    Answer,
    Choice,
    Design,
    Equation,
    Exercise,
    Expression,
    Function,
    Measured,
    Number,
    Written,
)
from cogwork.checks.judging import designs, relations
from cogwork.checks.judging.judge import judge_part
from cogwork.checks.keys import KEY_FORMAT, Data
from cogwork.checks.probing import symbolic
from cogwork.checks.probing.packing import pack, rounded
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.probing.reading import Slip

DRAWN_CASES = 3


class DefinitionError(ValueError):
    """An exercise that is defined wrongly."""


@dataclass(frozen=True)
class Compiled:
    """The key that students get, and by exercise the cases that they do not."""

    practice: Data
    unseen: dict[str, Data]


def load_exercises(path: Path) -> list[Exercise | Written]:
    """Every exercise that the file assigns to a name, in order."""
    try:
        values = runpy.run_path(str(path)).values()
    except Exception as error:
        raise DefinitionError(f"{path.name} does not run: {error!r}") from error
    return [value for value in values if isinstance(value, Exercise | Written)]


def compile_file(path: Path) -> Compiled:
    """Compile a lesson's exercises.py."""
    return compile_exercises(load_exercises(path))


def compile_exercises(exercises: Sequence[Exercise | Written]) -> Compiled:
    """Compile exercises, trying every known mistake and other right form against the result."""
    practice: Data = {}
    unseen: dict[str, Data] = {}
    for exercise in exercises:
        if not re.fullmatch(r"\d\d(-[a-z0-9]+)+", exercise.id) or exercise.id in practice:
            raise DefinitionError(f"{exercise.id!r} must be unique, and look like 02-load-inertia")
        entry: Data = {"nudge": exercise.nudge, "remark": "", "parts": [], "checklist": []}
        practice[exercise.id] = entry
        if isinstance(exercise, Written):
            entry["checklist"] = list(exercise.checklist)
            continue
        if not exercise.answers:
            raise DefinitionError(f"{exercise.id} has no answer")
        entry["remark"] = exercise.remark
        for name, answer in exercise.answers.items():
            try:
                entry["parts"].append(_practice_part(name, answer))
                if isinstance(answer, Function):
                    hidden = unseen.setdefault(exercise.id, {"parts": []})
                    hidden["parts"].append(_unseen_part(name, answer))
            except (Slip, TypeError, ValueError) as error:
                raise DefinitionError(f"{exercise.id}, {name}: {error}") from error
    return Compiled({"format": KEY_FORMAT, "exercises": practice}, unseen)


def _practice_part(name: str, answer: Answer) -> Data:
    kind, ask = _ask(name, answer)
    part = _part(name, kind, ask, answer)
    values = [_value(part, mistake.answer, mistake.name) for mistake in answer.mistakes]
    if isinstance(answer, Equation):
        # Known equations are told apart by their blocks of points, not by their values.
        held = [relations.examine(part, formula)[0] for formula in values]
        part["symbols"] = sorted(relations.examine(part, part["right"])[1])
        part["right"], values = 0, [blocks[0] if len(blocks) == 1 else blocks for blocks in held]
    if isinstance(answer, Design):
        size = np.size(part["right"])
        part["limits"] = [designs.compile_limit(limit, size) for limit in answer.limits]
    part["mistakes"] = [
        {"name": mistake.name, "hint": mistake.hint, "value": value}
        for mistake, value in zip(answer.mistakes, values, strict=True)
    ]
    _verify(part, answer)
    return part


def _unseen_part(name: str, answer: Function) -> Data:
    cases = _cases(name, answer, unseen=True)
    if not cases or any(case in _cases(name, answer, unseen=False) for case in cases):
        raise ValueError("give `unseen` inputs that are not among the practice inputs")
    part = _part(name, "function", _function_ask(answer, cases), answer)
    for form in answer.also:
        if not judge_part(part, _probe(part, form)).passed:
            raise ValueError("another right form is refused on the unseen inputs")
    return part


def _part(name: str, kind: str, ask: Data, answer: Answer) -> Data:
    part: Data = {"name": name, "kind": kind, "ask": ask, "mistakes": []}
    if isinstance(answer, Measured):
        # Rounding to d figures can move a number by 5 parts in 10^d.
        part["tolerance"] = {"relative": 5 / 10**answer.digits, "absolute": answer.absolute}
    return part | {"right": _value(part, answer.right, "the right answer")}


def _ask(name: str, answer: Answer) -> tuple[str, Data]:
    match answer:
        case Number():
            return "number", {"unit": answer.unit}
        case Choice():
            return "choice", {"options": answer.options}
        case Function():
            return "function", _function_ask(answer, _cases(name, answer, unseen=False))
        case Equation():
            residuals = [symbolic.read_equation(equation) for equation in _known(answer)]
            return "equation", {"points": sampling.equation_points(residuals, answer.ranges)}
        case Expression():
            expressions = [symbolic.read_expression(expression) for expression in _known(answer)]
            return "expression", {"points": sampling.expression_points(expressions, answer.ranges)}
    raise TypeError(f"{answer!r} is no kind of answer; wrap it in Number, Expression or the like")


def _known(answer: Answer) -> list[Any]:
    return [answer.right, *(mistake.answer for mistake in answer.mistakes)]


def _cases(name: str, answer: Function, unseen: bool) -> list[Any]:
    if unseen and answer.unseen:
        cases = answer.unseen
    elif callable(answer.inputs):
        rng = np.random.default_rng([zlib.crc32(name.encode()), unseen])
        cases = [answer.inputs(rng) for _ in range(DRAWN_CASES)]
    else:
        cases = [] if unseen else answer.inputs
    return [pack(list(case)) for case in cases]


def _function_ask(answer: Function, cases: list[Any]) -> Data:
    return {
        "arguments": list(inspect.signature(answer.right).parameters)[: len(cases[0])],
        "cases": cases,
        "returns": list(answer.returns),
        "unit": answer.unit,
        "forbid": [
            item.__name__ if inspect.ismodule(item) else f"{item.__module__}.{item.__qualname__}"
            for item in answer.forbid
        ],
    }


def _probe(part: Data, answer: Any) -> Data:
    # An author's own functions may lean on the library.
    return probe(question(part) | {"forbid": []}, {part["name"]: answer})


def _value(part: Data, answer: Any, what: str) -> Any:
    seen = _probe(part, answer)
    if "value" not in seen:
        raise ValueError(f"{what} {seen['slip']['text'] if seen else 'is missing'}")
    return seen["value"] if part["kind"] == "equation" else rounded(seen["value"])


def _verify(part: Data, answer: Answer) -> None:
    for mistake in answer.mistakes:
        verdict = judge_part(part, _probe(part, mistake.answer))
        if verdict.passed:
            raise ValueError(
                f"the mistake {mistake.name!r} gives the right answer: choose other numbers"
            )
        if (verdict.mistake, verdict.hint) != (mistake.name, mistake.hint):
            raise ValueError(
                f"the mistake {mistake.name!r} would not get its own hint, but: {verdict.message}"
            )
    for form in [answer.right, *answer.also]:
        if not (verdict := judge_part(part, _probe(part, form))).passed:
            raise ValueError(f"the right form {form!r} would be refused: {verdict.message}")
    if isinstance(answer, Choice):
        hinted = set(part["right"]) | {mistake["value"] for mistake in part["mistakes"]}
        if unhinted := sorted(set(answer.options) - hinted):
            raise ValueError(f"option {unhinted[0]!r} is wrong, and has no hint")
