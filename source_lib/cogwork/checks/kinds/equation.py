"""A SymPy equation. It leaves the student's process as a formula, and is tried at points outside.

Each known relation has its own block of points. A key stores the right answer and each mistake as
the numbers of the blocks on which it holds.
"""

from typing import Any

import numpy as np

from cogwork.checks.authoring.definitions import Equation
from cogwork.checks.judging import inference, relations
from cogwork.checks.judging.findings import known, safe_text, wrong
from cogwork.checks.kinds.base import Kind, Namespace
from cogwork.checks.kinds.expression import PointsAsk, meant_symbols, refuse_symbols
from cogwork.checks.probing.reading import Slip, has_decimal_comma, require_shape
from cogwork.checks.schema import FormPart, Part, Seen
from cogwork.checks.verdict import Verdict


class EquationPart(Part[PointsAsk, int | list[Any]]):
    symbols: list[str]  # those of the right equation


class EquationSeen(Seen):
    """The value is a formula: see `judging.formulas`."""

    bare: bool  # whether the answer is an expression, which is taken to equal zero
    names: dict[str, str]  # each symbol in the notebook, and the variable that holds it
    earlier: dict[str, list[str]]  # see `symbolic.earlier_symbols`


class EquationKind(Kind[Equation, PointsAsk, EquationPart, EquationSeen]):
    name = "equation"
    definition = Equation

    def ask(self, name: str, answer: Equation) -> PointsAsk:
        from cogwork.checks.authoring.sampling import equation_points
        from cogwork.checks.probing.symbolic import read_equation

        answers = [answer.right, *(mistake.answer for mistake in answer.mistakes)]
        return {"points": equation_points([*map(read_equation, answers)], answer.ranges)}

    def complete(self, part: EquationPart, answer: Equation) -> None:
        part["symbols"], part["right"] = sorted(_examine(part, part["right"])[1]), 0
        for mistake in part["mistakes"]:
            blocks, _ = _examine(part, mistake["value"])
            mistake["value"] = blocks[0] if len(blocks) == 1 else blocks

    def disclose(self, ask: PointsAsk) -> None:
        return None  # The points satisfy the equation, so they would give it away.

    def observe(self, answer: Any, ask: PointsAsk, namespace: Namespace) -> EquationSeen:
        from cogwork.checks.probing import symbolic

        residual = symbolic.read_equation(answer)
        require_shape(residual.shape, (), comma=has_decimal_comma(answer))
        symbolic.require_finite(residual)
        return {
            "value": symbolic.formula_of(residual.item()),
            "bare": not isinstance(answer, list | tuple) and not hasattr(answer, "lhs"),
            "names": symbolic.python_names(namespace),
            "earlier": symbolic.earlier_symbols(namespace),
        }

    def judge(self, part: EquationPart, seen: EquationSeen) -> Verdict:
        meant = meant_symbols(seen.get("earlier", {}), part["ask"]["points"])
        held, uses = _examine(part, _renamed(seen["value"], meant) if meant else seen["value"])
        refuse_symbols(uses, seen["names"], allowed=part["ask"]["points"])
        # One that several relations satisfy, such as a squared one, says less than the answer.
        verdict = known(part, lambda blocks: held == np.ravel(blocks).tolist())
        if verdict and not verdict.passed:
            return verdict
        if not verdict and seen["bare"]:
            raise Slip("no equation", "should be an equation, written `sp.Eq(left, right)`.")
        refuse_symbols(uses, seen["names"], allowed=part["symbols"])
        if verdict:
            return verdict
        if part["right"] in held:
            return wrong(part, ("too weak", "is true, but false relations satisfy it too."))
        if held:
            return wrong(part, ("sign", "has a wrong sign. Check the positive directions."))
        if missing := [name for name in part["symbols"] if name not in uses]:
            name = safe_text(seen["names"].get(missing[0], missing[0]))
            return wrong(part, ("missing symbol", f"does not depend on `{name}`, and should."))
        return wrong(part, inference.UNKNOWN)

    def judge_form(self, part: FormPart[PointsAsk], seen: EquationSeen) -> str:
        if not seen["bare"]:
            return ""
        return f"`{part['name']}` is not written `sp.Eq(left, right)`, so it is taken to equal 0."


def _renamed(formula: list[list[Any]], names: dict[str, str]) -> list[list[Any]]:
    return [
        ["symbol", names.get(step[1], step[1]), *step[2:]] if step[0] == "symbol" else step
        for step in formula
    ]


def _examine(part: EquationPart, formula: Any) -> tuple[list[int], dict[str, str]]:
    return relations.examine(formula, part["ask"]["points"], part["tolerance"]["relative"])
