"""The ideal transformer: one constraint between two ports, and no loss of power."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from ._scalars import Scalar, divide, finite, is_zero, one_of, operands, require

Port = Literal["shaft", "slider"]


class Device(NamedTuple):
    """What a transformer is built as, for drawings: a `kind`, and a size at each port, or None.

    `symbol` says what the sizes are: N for teeth, r for radii, l for arms and p for a lead.
    """

    kind: str
    symbol: str
    sizes: tuple[Scalar, Scalar]


@dataclass(frozen=True)
class Transformer:
    """The constraint q1 = ratio * q2 + offset, with power counted into both ports.

    Each method takes a value at port 1, or an array of them, and gives the one at port 2.

    >>> mesh = Transformer(-4)
    >>> mesh.velocity(120), mesh.effort(0.4), mesh.delivered_effort(0.4)
    (-30, 1.6, -1.6)
    """

    ratio: Scalar
    offset: Scalar = 0
    ports: tuple[Port, Port] = ("shaft", "shaft")

    # Set by `built_as` and `cascade`. They are not fields: two transformers of one ratio are equal.
    _device: ClassVar[Device | None] = None
    _stages: ClassVar[tuple["Transformer", ...]] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "ratio", finite("ratio", self.ratio))
        object.__setattr__(self, "offset", finite("offset", self.offset))
        if is_zero(self.ratio):
            raise ValueError("ratio is zero, which locks port 1: give a ratio other than zero")
        if not isinstance(self.ports, tuple | list) or len(self.ports) != 2:
            raise ValueError(f"ports is {self.ports!r}: give a pair, such as ('shaft', 'slider')")
        object.__setattr__(self, "ports", tuple(self.ports))
        for number, port in enumerate(self.ports, start=1):
            one_of(f"port {number}", port, "shaft", "slider")

    def displacement(self, q1: Scalar) -> Scalar:
        """q2 = (q1 - c0) / n."""
        q1, n, c0 = operands("displacement", q1, self.ratio, self.offset)
        return divide(q1 - c0, n)

    def velocity(self, qd1: Scalar) -> Scalar:
        """qd2 = qd1 / n. Accelerations map in the same way."""
        qd1, n = operands("velocity", qd1, self.ratio)
        return divide(qd1, n)

    def effort(self, e1: Scalar) -> Scalar:
        """e2 = -n e1, the effort into port 2."""
        return -self.delivered_effort(e1)

    def delivered_effort(self, e1: Scalar) -> Scalar:
        """-e2 = n e1, the effort that port 2 applies to the load."""
        e1, n = operands("effort", e1, self.ratio)
        return n * e1

    def reversed(self) -> "Transformer":
        """The same device with its ports exchanged.

        >>> Transformer(4, offset=8).reversed()
        Transformer(ratio=Fraction(1, 4), offset=-2, ports=('shaft', 'shaft'))
        """
        n, c0 = self.ratio, self.offset
        turned = Transformer(divide(1, n), divide(-c0, n), (self.ports[1], self.ports[0]))
        if self._device:
            kind, symbol, (size1, size2) = self._device
            return built_as(turned, kind, symbol, size2, size1)
        return _made_of(turned, [stage.reversed() for stage in self._stages[::-1]])


def cascade(*stages: Transformer) -> Transformer:
    """Join each stage's port 2 to the next one's port 1, starting at the motor.

    >>> cascade(Transformer(-3), Transformer(-4, offset=1))
    Transformer(ratio=12, offset=-3, ports=('shaft', 'shaft'))
    """
    if not stages:
        raise ValueError("the cascade has no stages: give one or more, starting at the motor")
    n, c0 = 1, 0
    for i, stage in enumerate(stages):
        require(f"stage {i + 1}", stage, Transformer)
        if i > 0 and stages[i - 1].ports[1] != stage.ports[0]:
            raise ValueError(
                f"stage {i} ends in a {stages[i - 1].ports[1]} but stage {i + 1} begins with a "
                f"{stage.ports[0]}: put a drum or a screw between them, or reverse a stage"
            )
        n, c0 = n * stage.ratio, c0 + n * stage.offset
    whole = Transformer(n, c0, (stages[0].ports[0], stages[-1].ports[1]))
    return _made_of(whole, [single for stage in stages for single in stage._stages or [stage]])


def built_as(new: Transformer, kind: str, symbol: str, size1: Scalar, size2: Scalar) -> Transformer:
    """Record which `Device` a new transformer is, and return it."""
    object.__setattr__(new, "_device", Device(kind, symbol, (size1, size2)))
    return new


def _made_of(new: Transformer, stages: list[Transformer]) -> Transformer:
    object.__setattr__(new, "_stages", tuple(stages))
    return new
