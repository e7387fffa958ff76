"""Five devices, each an ideal transformer. Sizes are positive: the layout gives the sign."""

from typing import Literal

from ._scalars import Scalar, divide, is_symbolic, is_zero, one_of, pi_like, positive
from .transformer import Transformer, built_as


def gears(
    teeth1: Scalar = None,
    teeth2: Scalar = None,
    *,
    radii: tuple[Scalar, Scalar] | None = None,
    internal: bool = False,
) -> Transformer:
    """A gear pair, from teeth or pitch radii: n = -N2/N1, or +N2/N1 for an internal mesh.

    >>> gears(20, 100).ratio, gears(radii=(0.02, 0.08), internal=True).ratio
    (-5, 4.0)
    """
    one_of("internal", internal, True, False)
    if radii is None and teeth1 is not None and teeth2 is not None:
        size1, size2 = _teeth("teeth1", teeth1), _teeth("teeth2", teeth2)
    elif teeth1 is None and teeth2 is None and isinstance(radii, tuple | list) and len(radii) == 2:
        size1, size2 = positive("radius1", radii[0]), positive("radius2", radii[1])
    else:
        raise TypeError("gears needs two tooth counts or radii=(r1, r2), and not both")
    if internal and is_zero(size2 - size1):
        raise ValueError(f"both gears of the internal mesh have size {size1}: enlarge the ring")
    mesh = Transformer(divide(size2 if internal else -size2, size1))
    kind = "internal mesh" if internal else "external mesh"
    return built_as(mesh, kind, "N" if radii is None else "r", size1, size2)


def lever(arm1: Scalar, arm2: Scalar, *, side: Literal["same", "opposite"] = "same") -> Transformer:
    """A lever at small angles: n = l1/l2, or -l1/l2 with the ports on opposite sides of the pivot.

    Both ports count the same direction as positive.

    >>> lever(0.05, 0.20).ratio, lever(0.05, 0.20, side="opposite").ratio
    (0.25, -0.25)
    """
    one_of("side", side, "same", "opposite")
    n = divide(positive("arm1", arm1), positive("arm2", arm2))
    bar = Transformer(n if side == "same" else -n, ports=("slider", "slider"))
    return built_as(bar, f"{side}-side lever", "l", arm1, arm2)


def belt(radius1: Scalar, radius2: Scalar, *, crossed: bool = False) -> Transformer:
    """Two pulleys and a belt that does not slip: n = r2/r1, or -r2/r1 if it is crossed.

    >>> belt(0.05, 0.10).ratio, belt(0.05, 0.10, crossed=True).ratio
    (2.0, -2.0)
    """
    one_of("crossed", crossed, True, False)
    n = divide(positive("radius2", radius2), positive("radius1", radius1))
    kind = "crossed belt" if crossed else "open belt"
    return built_as(Transformer(-n if crossed else n), kind, "r", radius1, radius2)


def drum(radius: Scalar) -> Transformer:
    """A drum, wheel or pinion (port 1) and the slider it moves: x = r theta, so n = 1/r.

    >>> drum(0.25).velocity(8.0)
    2.0
    """
    n = divide(1, positive("radius", radius))
    return built_as(Transformer(n, ports=("shaft", "slider")), "drum", "r", radius, None)


def screw(lead: Scalar, *, hand: Literal["right", "left"] = "right") -> Transformer:
    """A screw (port 1) and its travel: x = p theta / 2 pi, so n = 2 pi / p; left hand negates it.

    The lead p is the travel in one turn: the pitch times the number of starts. Positive x is
    the way that the nut of a right-hand screw travels when theta is positive.

    >>> round(screw(0.005).ratio, 3)
    1256.637
    """
    one_of("hand", hand, "right", "left")
    n = 2 * pi_like(lead) / positive("lead", lead)
    thread = Transformer(n if hand == "right" else -n, ports=("shaft", "slider"))
    return built_as(thread, f"{hand}-hand screw", "p", lead, None)


def _teeth(name: str, count: Scalar) -> Scalar:
    count = positive(name, count)
    if is_symbolic(count) and not count.is_number:
        fractional = count.is_integer is False
    else:
        fractional = not is_zero(count % 1)
    if fractional:
        raise ValueError(f"{name} is {count}: give a whole tooth count, or use radii=(r1, r2)")
    return count
