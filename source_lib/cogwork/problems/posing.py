"""Draw a problem from a family, as plain data."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from inspect import cleandoc
from typing import Any

import numpy as np

from cogwork.checks.authoring.compiling import DefinitionError
from cogwork.checks.authoring.definitions import Number
from cogwork.checks.kinds.number import unit_text
from cogwork.checks.probing.reading import Slip
from cogwork.checks.schema import ExerciseKey, Posed
from cogwork.problems.draws import Draw, Rejected
from cogwork.problems.families import Family, Problem
from cogwork.problems.keying import keyed

MAX_TRIES = 300


def pose(family: Family, seed: Sequence[int]) -> Posed:
    """The family's problem for a seed. The same seed gives the same problem."""
    return as_data(family, *drawn(family, seed))


def as_data(family: Family, draw: Draw, problem: Problem, key: ExerciseKey) -> Posed:
    """What `drawn` returns, as it is stored."""
    figure = problem.figure
    return {
        "family": family.id,
        "title": family.title,
        "level": family.level,
        "prompt": "\n\n".join(filter(None, [cleandoc(problem.prompt), _units(problem)])),
        "figure": {"svg": figure.svg, "alt": figure.alt} if figure else None,
        "symbols": _symbol_lines(family.symbols),
        "givens": [given.line for given in draw.givens.values()],
        "solution": [[" ".join(said.split()), cleandoc(code)] for said, code in problem.solution],
        "key": key,
    }


def drawn(family: Family, seed: Sequence[int]) -> tuple[Draw, Problem, ExerciseKey]:
    """The first draw from this seed that makes a fair problem, with that problem and its key."""
    rng, reasons = np.random.default_rng(seed), Counter[str]()
    for _ in range(MAX_TRIES):
        draw = Draw(rng)
        try:
            with np.errstate(all="ignore"):
                problem = family.make(draw)
            return draw, problem, _key(family, draw, problem)
        except Rejected as reason:
            reasons[str(reason)] += 1
        # With round numbers, a mistake's denominator is now and then exactly zero.
        except (ArithmeticError, np.linalg.LinAlgError) as error:
            reasons[f"it raised {error!r}"] += 1
        except Slip as slip:
            reasons[f"an answer or a mistake {slip.text.rstrip('.')}"] += 1
        except (LookupError, TypeError, ValueError) as error:
            raise DefinitionError(f"{family.id} cannot be drawn: {error!r}") from error
    (commonest, count), *_ = reasons.most_common()
    raise DefinitionError(
        f"{family.id} made no fair problem in {MAX_TRIES} draws. In {count}, {commonest}."
    )


def _key(family: Family, draw: Draw, problem: Problem) -> ExerciseKey:
    if not problem.answers:
        raise ValueError("it has no answer")
    symbols = list(family.symbols.values())
    nudge, *steps = [problem.nudge] if isinstance(problem.nudge, str) else problem.nudge
    sizes = {abs(size) for given in draw.givens.values() for size in (float(given), given.shown)}
    return {
        "nudge": nudge,
        "steps": steps,
        "numbers": sorted(sizes - {0, 1}),
        "remark": "",
        "parts": [keyed(name, answer, symbols) for name, answer in problem.answers.items()],
        "checklist": [],
    }


def _units(problem: Problem) -> str:
    numbers = {name: one for name, one in problem.answers.items() if isinstance(one, Number)}
    if not numbers:
        return ""
    figures = max(answer.digits for answer in numbers.values())
    each = [f"`{name}` in {unit_text(one.unit)}" for name, one in numbers.items() if one.unit]
    listed = " and ".join(filter(None, [", ".join(each[:-1]), *each[-1:]]))
    keep = f"Keep at least {figures} significant figures."
    return f"Give {listed}. {keep}" if each else keep


def _symbol_lines(symbols: Mapping[str, Any]) -> list[str]:
    """Python that puts each symbol in its variable.

    >>> import sympy as sp
    >>> _symbol_lines({"m1": sp.Symbol("m_1", positive=True), "q": sp.Symbol("q", real=True)})
    ['m1 = sp.symbols("m_1", positive=True)', 'q = sp.symbols("q", real=True)']
    """
    alike: dict[str, dict[str, str]] = defaultdict(dict)
    for variable, symbol in symbols.items():
        assumed = "positive" if symbol.is_positive else "real"
        alike[assumed][variable] = symbol.name
    return [
        f'{", ".join(names)} = sp.symbols("{" ".join(names.values())}", {assumed}=True)'
        for assumed, names in alike.items()
    ]
