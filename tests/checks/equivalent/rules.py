"""Rules that tell, without the exercise's inputs, that an edit changes nothing."""

import ast
import operator
import zlib
from functools import cache

import numpy as np

DRAWS = 64
OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.MatMult: lambda left, right: 1.37 * left * right,  # regroups as `*` does, but is not `*`
}
CONVERSIONS = {"array", "asarray", "concatenate", "float", "list"}
KEEP_SIGNS = {"sum", "mean", "diag", "min", "max"}
COMMUTE = {"min", "max", "minimum", "maximum", "hypot"}
NEVER_NEGATIVE = {"sqrt", "len", "eye"}
SET_UP = {"zeros", "len"}


def called(node):
    """The last name in a call such as `np.sqrt(x)`, and "" for anything else."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def is_set_up(statement, column):
    """Whether the column is in `zeros(...)` or `len(...)`: every input shows a slip, or none."""
    return any(
        called(node) in SET_UP and node.col_offset <= column < node.end_col_offset
        for node in ast.walk(statement)
    )


def same_by_algebra(one, other, positive=()):
    """Whether two statements agree when each variable is a random number, of either sign.

    `positive` lists names and expressions that are never negative. Numbers commute, so this
    cannot judge `b @ a` for `a @ b`.
    """
    with np.errstate(all="ignore"):
        return np.allclose(_value(one, positive), _value(other, positive), rtol=1e-9, atol=0)


def _value(node, positive):
    match node:
        case ast.Constant(int() | float() as number):
            return np.full(DRAWS, number + 0.0)
        case ast.Name(name):
            value = _random(name.encode())
            return abs(value) if name in positive else value
        case ast.UnaryOp(ast.USub(), operand):
            value = -_value(operand, positive)
        case ast.BinOp(left, op, right) if type(op) in OPERATIONS:
            value = OPERATIONS[type(op)](_value(left, positive), _value(right, positive))
        case ast.Call(args=[inner]) if called(node) in CONVERSIONS:
            value = _value(inner, positive)
        case ast.Call(args=[inner]) if called(node) == "abs":
            value = _value(inner, positive)
            return value if ast.unparse(inner) in positive else abs(value)
        case _:
            value = _opaque(node, positive)
    return abs(value) if called(node) in NEVER_NEGATIVE else value


def _opaque(node, positive):
    """Random numbers that depend on the kind of node and on the values of its parts."""
    parts = [_value(child, positive) for child in ast.iter_child_nodes(node)]
    words = [(part + 0.0).astype(np.float32).tobytes() for part in parts]
    label = f"{type(node).__name__} {getattr(node, 'attr', '')}".encode()
    value = _random(label + b"".join(sorted(words) if called(node) in COMMUTE else words))
    if isinstance(node, ast.Subscript):
        return abs(value) if (parts[0] >= 0).all() else value
    return abs(value) if called(node) in KEEP_SIGNS and (np.array(parts[1:]) >= 0).all() else value


@cache
def _random(seed):
    return np.random.default_rng(zlib.crc32(seed)).normal(size=DRAWS)


class Unchanged(Exception):
    """Raised in a mutant that turns out to be the solution over again."""


def transposed(value):
    """`value.T`, unless that is `value` by its nature."""
    if _is_own_transpose(value):
        raise Unchanged
    return value.T


def swapped_product(left, right):
    """`right @ left`, unless that is `left @ right` by their nature."""
    if 1 in (np.ndim(left), np.ndim(right)) and all(map(_is_own_transpose, (left, right))):
        raise Unchanged
    return right @ left


def _is_own_transpose(value):
    # A diagonal matrix may be symmetric only because the inputs are weak.
    return np.ndim(value) < 2 or (np.allclose(value, value.T) and np.triu(value, 1).any())
