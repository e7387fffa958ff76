"""The half of a check that runs beside the student's code. It never sees a right answer."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from cogwork.checks.keys import Data
from cogwork.checks.probing.calling import call_on_cases, error_kinds, slip_in_order
from cogwork.checks.probing.history import slip_in_source
from cogwork.checks.probing.reading import (
    Slip,
    Untried,
    has_decimal_comma,
    read_choice,
    read_numbers,
    require_shape,
)


def question(part: Data) -> Data:
    """All that the probe may know of one part of a key."""
    # An equation's points satisfy it, so they would give it away.
    ask = {} if part["kind"] == "equation" else part["ask"]
    return {"name": part["name"], "kind": part["kind"], **ask}


def probe(ask: Data, namespace: Mapping[str, Any]) -> Data:
    """Evaluate the answer named in `ask`, and return what was seen as plain data.

    It holds a "value" or a "slip"; with neither, the answer is untried. With both, the slip
    explains the value if that proves wrong. An equation's value is its formula. An expression
    asked for at no points, as by a form key, has only a "shape".
    """
    answer = namespace.get(ask["name"], ...)
    seen: Data = {}
    slip = None
    # A warning would reach stderr, for which nbgrader takes the points away.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            seen = _observe(answer, ask, namespace)
        except Untried:
            pass
        except Slip as found:
            slip = found
        except Exception as error:  # An answer can be any object at all.
            text = f"cannot be evaluated ({type(error).__name__})."
            slip = Slip("unreadable", text, error_kinds(error))
        raised = slip.error if slip else []
        history = namespace.get("_ih", [])  # IPython's list of the cells run so far
        slip = slip_in_source(ask["name"], history, answer is not ...) or slip

    if ask["kind"] == "function" and not slip:
        slip = slip_in_order(answer, ask["arguments"])
    if slip:
        seen["slip"] = {"name": slip.name, "text": slip.text, "error": raised}
    return seen


def _observe(answer: Any, ask: Data, namespace: Mapping[str, Any]) -> Data:
    comma = {"comma": has_decimal_comma(answer)}
    match ask["kind"]:
        case "choice":
            return {"value": read_choice(answer, ask["options"])}
        case "function":
            return {"value": call_on_cases(answer, ask)}
        case "number":
            return {"value": read_numbers(answer, ask["unit"]).tolist(), **comma}

    from cogwork.checks.probing import symbolic  # SymPy is slow to import, and few answers need it.

    names = {"names": symbolic.python_names(namespace)}
    if ask["kind"] == "equation":
        residual = symbolic.read_equation(answer)
        require_shape(residual.shape, (), comma=comma["comma"])
        symbolic.require_finite(residual)
        bare = not isinstance(answer, list | tuple) and not hasattr(answer, "lhs")
        return {"value": symbolic.formula_of(residual.item()), "bare": bare, **names}
    expressions = symbolic.read_expression(answer)
    if "points" in ask:
        return symbolic.evaluate(expressions, ask["points"]) | names | comma
    symbolic.require_finite(expressions)
    return {"shape": list(expressions.shape), **comma}
