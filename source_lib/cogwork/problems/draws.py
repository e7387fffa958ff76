"""The random choices of one problem, and the givens that they make."""

import keyword
import math
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from cogwork.checks.posed import printed

Option = TypeVar("Option")

_AS_PYTHON = {math.pi / 30: "np.pi / 30", math.pi / 180: "np.pi / 180", 2 * math.pi: "2 * np.pi"}


class Rejected(Exception):
    """This draw makes no fair problem, and another is to be drawn."""


class Given(float):
    """A number that the prompt gives. In arithmetic it is in SI units, and in text as printed.

    `name` is its variable in the worked solution, `symbol` its TeX, `shown` its size in `unit`.

    >>> r = Given("r1", 40, "mm")
    >>> r * 2, f"{r}", r.text, r.label
    (0.08, '$r_{1}$ = 40 mm', '40 mm', 'r_{1} = 40 mm')
    """

    name: str
    shown: float
    unit: str
    symbol: str

    def __new__(cls, name: str, shown: float, unit: str = "", symbol: str = "") -> "Given":
        given = super().__new__(cls, f"{shown * _to_si(unit):.15g}")
        given.name, given.shown, given.unit = name, shown, unit
        given.symbol = symbol or _tex(name)
        return given

    @property
    def text(self) -> str:
        """Its size and unit."""
        space = "" if self.unit in ("", "°", "%") else " "
        return f"{printed(self.shown, 6)}{space}{self.unit}"

    @property
    def label(self) -> str:
        """Its symbol, size and unit, for a schematic."""
        return f"{self.symbol} = {self.text}"

    @property
    def line(self) -> str:
        """The line of Python that sets it, in SI units."""
        factor = _to_si(self.unit)
        exact = next((text for f, text in _AS_PYTHON.items() if math.isclose(f, factor)), "")
        value = f"{self.shown:g} * {exact}" if exact else f"{float(self):.12g}"
        return f"{self.name} = {value}" + (f"  # {self.text}" if self.unit else "")

    def __format__(self, form: str) -> str:
        return float(self).__format__(form) if form else f"${self.symbol}$ = {self.text}"


class Draw:
    """What a family chooses with. `rng` is a NumPy generator, and `givens` what it has drawn.

    A given is a float in SI units. In an f-string it is its symbol, size and unit. It also has a
    `name`, its size `shown` in its `unit`, those two as `text`, and a `label` for a schematic.
    """

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.givens: dict[str, Given] = {}

    def number(self, name: str, low: float, high: float, unit: str = "", symbol: str = "") -> Given:
        """A given of two significant figures, as on a data sheet, from `low` to `high` in `unit`.

        Small values are as likely as large ones. `symbol` is TeX, if the name does not suggest it.
        """
        if low * high <= 0:
            raise ValueError(f"{name} would be from {low} to {high}. Give a range without zero.")
        size = math.exp(self.rng.uniform(*sorted(np.log(np.abs([low, high])))))
        return self.given(name, math.copysign(float(f"{size:.2g}"), low), unit, symbol)

    def whole(self, name: str, low: int, high: int, unit: str = "", symbol: str = "") -> Given:
        """A given whole number, such as a count of teeth, from `low` to `high` inclusive."""
        return self.given(name, int(self.rng.integers(low, high + 1)), unit, symbol)

    def given(self, name: str, shown: float, unit: str = "", symbol: str = "") -> Given:
        """A given that is fixed, picked from a list, or worked out from others, in `unit`."""
        if name in self.givens or not name.isidentifier() or keyword.iskeyword(name):
            raise ValueError(f"the given {name!r} needs a Python name of its own")
        self.givens[name] = Given(name, float(f"{shown:.6g}"), unit, symbol)
        return self.givens[name]

    def pick(self, *options: Option) -> Option:
        """One of the options, each as likely as another."""
        return options[self.rng.integers(len(options))]

    def some(self, options: Sequence[Option], count: int) -> list[Option]:
        """So many different options, in a random order."""
        return [options[at] for at in self.rng.permutation(len(options))[:count]]

    def require(self, holds: Any, what: str = "a requirement") -> None:
        """Draw the whole problem again unless it `holds`. `what` is named if it never does."""
        if not holds:
            raise Rejected(f"{what} does not hold")


@cache
def _to_si(unit: str) -> float:
    if not unit:
        return 1.0
    import pint

    try:
        return float(pint.get_application_registry().Quantity(1, unit).to_base_units().magnitude)
    except pint.PintError as error:
        raise ValueError(f"the unit {unit!r} is not understood: {error}") from None


_GREEK = {"alpha", "beta", "gamma", "delta", "Delta", "zeta", "eta", "theta", "mu", "rho", "tau"}
_GREEK |= {"phi", "omega", "Omega"}


def _tex(name: str) -> str:
    """The symbol that a name suggests.

    >>> print(*map(_tex, ["JL", "tau_m", "omega2", "J_drum", "p"]))
    J_{L} \\tau_{m} \\omega_{2} J_{\\text{drum}} p
    """
    greek = max((letter for letter in _GREEK if name.startswith(letter)), key=len, default="")
    stem, below = f"\\{greek}" if greek else name[0], name[len(greek) or 1 :].strip("_")
    below = below.replace("_", ",")
    if below.isalpha() and len(below) > 1:
        below = f"\\text{{{below}}}"
    return f"{stem}_{{{below}}}" if below else stem
