"""Evaluate a formula that came as plain data. Nothing in it is parsed or run as code.

A formula is a flat list of steps in postfix order: ["number", 2.0], ["symbol", name, spelling],
or an operation and the count of its operands, as in ["Add", 2].
"""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, TypedDict

import numpy as np

from cogwork.checks.probing.reading import Slip, read_numbers

MAX_STEPS = 10_000
MAX_SYMBOLS = 60

Points = Mapping[str, Sequence[float]]
Columns = list[np.ndarray]


class Table(TypedDict):
    """Values with a row for each point, and the spelling of each symbol that they depend on."""

    value: list[Any]
    uses: dict[str, str]


def _folded(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: reduce(function, operands)


def _unary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x: function(x)  # NumPy would take a second operand as the place to write to.


def _binary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y: function(x, y)


# By SymPy's names for them.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": _folded(np.add),
    "Mul": _folded(np.multiply),
    "Min": _folded(np.minimum),
    "Max": _folded(np.maximum),
    "And": _folded(np.logical_and),
    "Or": _folded(np.logical_or),
    "Not": _unary(np.logical_not),
    "Pow": _binary(np.power),
    "Mod": _binary(np.mod),
    "atan2": _binary(np.atan2),
    "Heaviside": _binary(np.heaviside),
    "Equality": _binary(np.equal),
    "Unequality": _binary(np.not_equal),
    "LessThan": _binary(np.less_equal),
    "StrictLessThan": _binary(np.less),
    "GreaterThan": _binary(np.greater_equal),
    "StrictGreaterThan": _binary(np.greater),
    "Piecewise": lambda *pairs: np.select([c != 0 for c in pairs[1::2]], pairs[::2], np.nan),
    "Abs": _unary(np.abs),
    "ceiling": _unary(np.ceil),
    "re": _unary(np.real),
    "im": _unary(np.imag),
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "coth": lambda x: 1 / np.tanh(x),
    "acot": lambda x: np.atan(1 / x),
    **{name: _unary(getattr(np, name)) for name in ["exp", "log", "sign", "floor", "conjugate"]},
    **{
        name: _unary(getattr(np, name))
        for stem in ["sin", "cos", "tan"]
        for name in [stem, f"a{stem}", f"{stem}h", f"a{stem}h"]
    },
}


def symbols_in(steps: Any) -> dict[str, str]:
    """Each symbol's name, and the student's spelling of it. Refuses a formula past the limits."""
    if not isinstance(steps, list):
        raise TypeError("a formula is a list")
    if len(steps) > MAX_STEPS:
        raise Slip("too long", f"has over {MAX_STEPS:,} terms and operations. Shorten it.")
    spellings = {step[1]: str(step[2]) for step in steps if step[0] == "symbol"}
    if len(spellings) > MAX_SYMBOLS:
        raise Slip("too long", f"has over {MAX_SYMBOLS} symbols. Shorten it.")
    return dict(sorted(spellings.items()))


def calculate(steps: list[Any], columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """The formula's value at each point. Steps that make no formula raise an ordinary error.

    >>> calculate([["symbol", "n", "n"], ["number", 2], ["Pow", 2]], {"n": np.array([3.0, -4.0])})
    array([ 9., 16.])
    """
    stack: list[np.ndarray] = []
    value: Any
    for step in steps:
        match step:
            case ["number", int() | float() as number]:
                value = number
            case ["number", None]:  # JSON has no NaN.
                value = np.nan
            case ["symbol", str(name), _]:
                value = columns[name]
            case [str(operation), int(count)] if 0 < count <= len(stack):
                value = OPERATIONS[operation](*stack[-count:])
                del stack[-count:]
            case _:
                raise ValueError("not a step of a formula")
        stack.append(np.asarray(value, dtype=float))
    (result,) = stack
    return result


def columns_for(names: Sequence[str], points: Points) -> Columns:
    """The values of each symbol. One that the points lack gets seeded values of its own."""
    count = max(map(len, points.values()), default=1)
    spare = np.random.default_rng(0).uniform(0.5, 2, (len(names), count))
    return [np.array(points.get(name, spare[i])) for i, name in enumerate(names)]


def tabulate(
    function: Callable[..., Sequence[Any]],
    spellings: Mapping[str, str],
    points: Points,
    shape: tuple[int, ...] = (),
    allow_poles: bool = False,
) -> Table:
    """The values, one row a point, and the symbols on which they really depend.

    `function` takes a column for each symbol and returns the entries. With `allow_poles`, a value
    that is not finite is `None`, unless all of them are.
    """
    count = max(map(len, points.values()), default=1)
    columns = columns_for(list(spellings), points)

    def at(columns: Columns) -> np.ndarray:
        return np.array([np.broadcast_to(entry, count) for entry in function(*columns)]).T

    raw = at(columns)
    finite = np.isfinite(raw.astype(complex))
    poles = ~finite & (allow_poles and finite.any())
    values = read_numbers(np.where(poles, 0, raw)).reshape(count, -1)
    noise = 1e-9 * max(np.abs(values).max(), 1e-3)
    uses = {}
    for i, (name, spelling) in enumerate(spellings.items()):
        moved = at([*columns[:i], 0.9 * columns[i], *columns[i + 1 :]])
        if not (poles | (np.abs(moved - values) <= noise)).all():
            uses[name] = spelling
    shown = np.where(poles, np.array(None), values).reshape(count, *shape)
    return {"value": shown.tolist(), "uses": uses}
