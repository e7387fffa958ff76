"""Judge a design: any positive numbers pass if they keep every limited quantity in bounds."""

import numpy as np

from cogwork.checks.authoring.definitions import Limit
from cogwork.checks.keys import Data
from cogwork.checks.probing.packing import rounded

MAX_LISTED = 4
_MEASURES = {"peak": lambda x: np.abs(x).max(), "rms": lambda x: np.sqrt(np.mean(np.square(x)))}


def compile_limit(limit: Limit, size: int) -> Data:
    """A limit on a design of `size` numbers, as plain data."""
    if limit.measure not in _MEASURES:
        raise ValueError(f"{limit.name}: measure is {limit.measure!r}; give 'peak' or 'rms'")
    if not limit.terms or any(len(powers) != size for powers in limit.terms):
        raise ValueError(f"{limit.name}: each term needs {size} powers, one for each number")
    samples = np.array(np.broadcast_arrays(*map(np.atleast_1d, limit.terms.values())), dtype=float)
    return {
        "name": limit.name,
        "powers": np.array(list(limit.terms), dtype=int).tolist(),
        "samples": rounded(samples.tolist()),
        "most": float(limit.most),
        "measure": limit.measure,
        "unit": limit.unit,
        "hint": limit.hint,
    }


def shortfall(limits: list[Data], design: np.ndarray) -> tuple[str, str, str] | None:
    """The name of the limit that is most exceeded, and an account of all that are; or None."""
    design = np.atleast_1d(design)
    if not (design > 0).all():
        return "not positive", "must hold only positive numbers.", ""
    shares = [(_value(limit, design) / limit["most"], limit) for limit in limits]
    broken = sorted((s for s in shares if not s[0] <= 1), key=lambda share: -share[0])
    if not broken:
        return None
    lines = [f"breaks {len(broken)} of the {len(limits)} limits."]
    for share, limit in broken[:MAX_LISTED]:
        most, unit = limit["most"], f" {limit['unit']}".rstrip()
        lines.append(
            f"{limit['name']}: {share * most:.4g}{unit}, over the limit of {most:g}{unit}."
        )
    if len(broken) > MAX_LISTED:
        lines.append(f"Also: {'; '.join(limit['name'] for _, limit in broken[MAX_LISTED:])}.")
    worst = broken[0][1]
    return worst["name"], "\n".join([*lines, worst["hint"]]).strip(), worst["hint"]


def _value(limit: Data, design: np.ndarray) -> float:
    samples = np.prod(design ** np.array(limit["powers"]), axis=1) @ np.array(limit["samples"])
    return float(_MEASURES[limit["measure"]](samples))
