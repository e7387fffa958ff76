"""Choose the seeded points at which symbolic answers are compared."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import sympy as sp

from cogwork.checks.judging.relations import POINTS_PER_RELATION
from cogwork.checks.probing.packing import rounded
from cogwork.checks.probing.symbolic import evaluate, name_of, variables_of

POINTS_PER_EXPRESSION = 8

Ranges = Mapping[Any, tuple[float, float]]
Columns = dict[str, np.ndarray]


def expression_points(answers: Sequence[np.ndarray], ranges: Ranges) -> dict[str, list[float]]:
    """General points, then the first of them again with each symbol varied in turn."""
    columns = _draw(answers, ranges, POINTS_PER_EXPRESSION)
    return {
        name: [*values.tolist(), *(float(values[int(name == varied)]) for varied in columns)]
        for name, values in columns.items()
    }


def equation_points(residuals: Sequence[np.ndarray], ranges: Ranges) -> dict[str, list[float]]:
    """A block of points for each equation, then for the first with each symbol's sign flipped."""
    columns = _draw(residuals, ranges, POINTS_PER_RELATION)
    relations = [residual.item() for residual in residuals]
    blocks = [_on_and_off(relations[0], columns)]
    blocks += [_on_and_off(mistake, columns, avoid=relations[0]) for mistake in relations[1:]]
    for variable in sorted(variables_of(relations[0]), key=str):
        name = name_of(variable)
        block = blocks[0] | {name: -blocks[0][name]}
        if not any(_holds(relation, block) for relation in relations):
            relations.append(relations[0].xreplace({variable: -variable}))
            blocks.append(block)
    return {name: rounded(np.hstack([b[name] for b in blocks]).tolist()) for name in columns}


def _draw(answers: Sequence[np.ndarray], ranges: Ranges, count: int) -> Columns:
    variables = variables_of(sp.Tuple(*(entry for answer in answers for entry in answer.flat)))
    variables |= ranges.keys()
    columns = {}
    for variable in sorted(variables, key=name_of):
        rng = random.Random(name_of(variable))
        low, high = ranges.get(variable, (0.6, 2.4))
        one_sign = variable in ranges or variable.is_nonnegative
        signs = [1] * count if one_sign else rng.sample([1, -1] * (count // 2), count)
        sizes = [float(f"{rng.uniform(low, high):.5g}") for _ in signs]
        columns[name_of(variable)] = np.multiply(signs, sizes)
    return columns


def _values(expression: sp.Expr, columns: Columns, allow_poles: bool = False) -> np.ndarray:
    points = {name: values.tolist() for name, values in columns.items()}
    return np.array(
        evaluate(np.array(expression, dtype=object), points, allow_poles)["value"], dtype=float
    )


def _on_and_off(residual: sp.Expr, columns: Columns, avoid: sp.Expr = sp.S.One) -> Columns:
    """Points that satisfy the equation, then the same points moved off it.

    If they can, they miss the equation `avoid`, which may be a factor of this one.
    """
    blocks = []
    x = sp.Dummy()
    # Solving for a symbol of either sign keeps the positive ones positive.
    for variable in sorted(variables_of(residual), key=lambda v: (bool(v.is_positive), str(v))):
        line = residual.xreplace({variable: x})
        slope = line.diff(x)
        if slope != 0 and not slope.has(x):
            root = _values(-line.subs(x, 0) / slope, columns)
            solved = np.hstack([root, root + 0.3 * np.abs(root) + 0.4])
            twice = {name: np.tile(values, 2) for name, values in columns.items()}
            blocks.append(twice | {name_of(variable): solved})
            if not _holds(avoid, blocks[-1]):
                return blocks[-1]
    if blocks:
        return blocks[0]
    raise ValueError(f"the equation {residual} = 0 is linear in none of its symbols")


def _holds(residual: sp.Expr, block: Columns) -> bool:
    on, off = np.abs(_values(residual, block, allow_poles=True)).reshape(2, -1)
    return bool((on < 1e-6 * off).all())
