"""Evaluate SymPy answers at given points. Symbols are known by name, whatever they assume."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from cogwork.checks.judging import formulas
from cogwork.checks.judging.formulas import Points, Table
from cogwork.checks.probing.reading import (
    NOT_FINITE,
    Slip,
    read_numbers,
    refuse_non_answers,
    refuse_sympy_units,
)

MAX_NAMES = 500

NOT_AN_EQUATION = "should be an equation, written `sp.Eq(left, right)`."


def name_of(variable: sp.Basic) -> str:
    """One name for all spellings of a variable.

    >>> t = sp.Symbol("t")
    >>> name_of(sp.Symbol("qdot_1")), name_of(sp.Function("q1")(t).diff(t))
    ('qdot1', 'qdot1')
    """
    if isinstance(variable, sp.Derivative):
        dots = "d" * int(variable.derivative_count) + "ot"
        return re.sub(r"(?=\d)|$", dots, name_of(variable.expr), count=1)
    if not all(argument.is_Symbol for argument in variable.args):
        return str(variable)  # q(0) is not q(t).
    return re.sub(r"[\\{}_]", "", variable.name)


def variables_of(expression: sp.Basic) -> set[sp.Basic]:
    """Its symbols, functions of time and their derivatives, each taken whole."""
    if isinstance(expression, sp.Symbol | AppliedUndef | sp.Derivative):
        return {expression}
    return set().union(*map(variables_of, expression.args))


def read_expression(value: Any) -> np.ndarray:
    """An expression, or an array of them, with no axis of length one."""
    if isinstance(value, sp.Equality):
        value = _other_side(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | sp.Tuple):
        rows = [read_expression(item) for item in value]
        if len({row.shape for row in rows}) != 1:
            raise Slip("wrong shape", "is empty, or has rows of different lengths.")
        return np.stack(rows).squeeze()
    refuse_non_answers(value)
    if isinstance(value, sp.MatrixExpr):
        return read_expression(value.as_explicit())
    refuse_sympy_units(value)
    if isinstance(value, sp.Poly):
        value = value.as_expr()
    if not isinstance(value, sp.Expr):
        value = sp.Float(float(read_numbers(value)))
    return np.array(value.doit(), dtype=object)


def read_equation(value: Any) -> np.ndarray:
    """The equation's left side less its right. A bare expression is taken to equal zero."""
    if isinstance(value, list | tuple) and len(value) == 1:
        return read_equation(value[0])
    if isinstance(value, bool):
        raise Slip("== for Eq", f"is `{value}`, since `==` only compares. It {NOT_AN_EQUATION}")
    if value is sp.true or value is sp.false:
        raise Slip("no equation", f"is `{value}` whatever the symbols are, so it says nothing.")
    if isinstance(value, sp.Equality):
        value = value.lhs - value.rhs
    elif isinstance(value, sp.Basic) and not isinstance(value, sp.Expr):
        raise Slip("no equation", NOT_AN_EQUATION)
    return read_expression(value)


def evaluate(expressions: np.ndarray, points: Points, allow_poles: bool = False) -> Table:
    """The expressions at the points, as `formulas.tabulate` gives them."""
    entries = sp.Tuple(*expressions.flat)
    variables = sorted(variables_of(entries), key=str)
    spellings = {name_of(variable): str(variable) for variable in variables}
    plain = {name: sp.Symbol(f"x{i}") for i, name in enumerate(spellings)}
    entries = entries.xreplace({v: plain[name_of(v)] for v in variables}).subs(sp.zoo, sp.nan)
    # Given the name "numpy" in place of the module, SymPy would import every part of it.
    function = sp.lambdify(list(plain.values()), list(entries), np, docstring_limit=0)
    return formulas.tabulate(function, spellings, points, expressions.shape, allow_poles)


def values_at(expressions: np.ndarray, points: Points) -> list[Any]:
    """The values alone, several times as fast as `evaluate`, for plain symbols and operations."""
    count = max(map(len, points.values()), default=1)
    known: dict[sp.Basic, Any] = {}

    def value(node: sp.Basic) -> Any:
        if node not in known:
            if node.is_Symbol:
                known[node] = np.array(points[name_of(node)])
            elif node.args:
                known[node] = formulas.OPERATIONS[type(node).__name__](*map(value, node.args))
            else:
                known[node] = float(node)
        return known[node]

    rows = np.array([value(entry) + np.zeros(count) for entry in expressions.flat]).T
    return read_numbers(rows).reshape(count, *expressions.shape).tolist()


def formula_of(expression: sp.Expr) -> list[list[Any]]:
    """The expression as plain data, for `formulas.calculate`.

    >>> formula_of(sp.sin(sp.Symbol("q_1")))
    [['symbol', 'q1', 'q_1'], ['sin', 1]]
    """
    steps = list(islice(_steps(expression), formulas.MAX_STEPS + 1))
    formulas.symbols_in(steps)
    return steps


def _steps(node: sp.Basic) -> Iterator[list[Any]]:
    operation = type(node).__name__
    if isinstance(node, sp.Symbol | AppliedUndef | sp.Derivative):
        yield ["symbol", name_of(node), str(node)]
    elif node is sp.true or node is sp.false:
        yield ["number", float(bool(node))]
    elif node.is_number and (not node.args or operation not in formulas.OPERATIONS):
        yield ["number", float(read_numbers(node)) if node.is_finite else None]
    elif operation in formulas.OPERATIONS:
        is_pairs = isinstance(node, sp.Piecewise)
        operands = [part for pair in node.args for part in pair.args] if is_pairs else node.args
        for operand in operands:
            yield from _steps(operand)
        yield [operation, len(operands)]
    else:
        raise Slip("unreadable", f"uses `{operation}`, which the check cannot evaluate.")


def require_finite(expressions: np.ndarray) -> None:
    """Raise the slip for an entry that is NaN or infinite whatever its symbols are."""
    if any(entry.has(sp.nan, sp.zoo) or entry.is_infinite for entry in expressions.flat):
        raise Slip("not finite", NOT_FINITE)


def python_names(namespace: Mapping[str, Any]) -> dict[str, str]:
    """What the student types for each symbol, which is what a hint should call it."""
    found = [
        (name_of(value), name)
        for name, value in list(namespace.items())
        if isinstance(value, sp.Symbol) and not name.startswith("_")
    ]
    return dict(reversed(found[:MAX_NAMES]))


def earlier_symbols(namespace: Mapping[str, Any]) -> dict[str, list[str]]:
    """For each variable, the symbols that the cells run so far have put in it, latest first.

    Both are spelt as by `name_of`.

    >>> earlier_symbols({"_ih": ['m, l2 = sp.symbols("m ell_2")', 'l2 = sp.Symbol("l2")']})
    {'l2': ['ell2']}
    """
    found: dict[str, list[str]] = {}
    for source in reversed(namespace.get("_ih", [])):
        for variable, symbol in _declared(source) if "ymbol" in source else ():
            if variable != symbol:
                found.setdefault(variable, []).append(symbol)
    return found


def renamed(expressions: np.ndarray, names: Mapping[str, str]) -> np.ndarray:
    """The expressions, with each symbol that is in `names` under its new name."""
    variables = variables_of(sp.Tuple(*expressions.flat))
    changes = {v: sp.Symbol(names[name_of(v)]) for v in variables if name_of(v) in names}
    entries = [entry.xreplace(changes) for entry in expressions.flat]
    return np.array(entries, dtype=object).reshape(expressions.shape)


@lru_cache(maxsize=1024)
def _declared(source: str) -> list[tuple[str, str]]:
    """Each variable that the cell sets with `sp.symbols` or `sp.Symbol`, and its symbol."""
    pairs: list[tuple[str, str]] = []
    with suppress(SyntaxError, ValueError, RecursionError):  # The cell failed there too.
        for statement in ast.parse(source).body:
            match statement:
                case ast.Assign(
                    [target],
                    ast.Call(
                        ast.Attribute(_, "symbols" | "Symbol" as maker), [ast.Constant(str(text))]
                    ),
                ):
                    symbols = (
                        sp.symbols(text, seq=True) if maker == "symbols" else [sp.Symbol(text)]
                    )
                    variables = [
                        sp.Symbol(ast.unparse(t)) for t in getattr(target, "elts", [target])
                    ]
                    if len(variables) == len(symbols):
                        pairs += zip(map(name_of, variables), map(name_of, symbols), strict=True)
    return pairs


def _other_side(equation: sp.Equality) -> sp.Basic:
    for name, expression in (equation.args, equation.args[::-1]):
        if isinstance(name, sp.Symbol | AppliedUndef | sp.Derivative):
            return expression
    raise Slip("equation for expression", "is an equation, and only an expression is wanted.")
