"""A drawn problem as it is read: its statement, and its worked solution."""

import ast
import base64
from collections.abc import Iterator
from textwrap import wrap
from typing import Any

import numpy as np

from cogwork.checks.kinds.number import unit_text
from cogwork.checks.schema import Figure, Posed

_IMPORTS = {"np.": "import numpy as np", "sp.": "import sympy as sp"}
_WIDTH = 98


def statement(prompt: str, figure: Figure | None) -> str:
    """A prompt as Markdown, with its schematic after the first paragraph."""
    if figure is None:
        return prompt
    first, _, rest = prompt.partition("\n\n")
    alt = figure["alt"].replace("[", "(").replace("]", ")")
    return f"{first}\n\n![{alt}]({figure_address(figure)})\n\n{rest}".rstrip()


def figure_address(figure: Figure) -> str:
    """A schematic as an address that holds it whole."""
    return f"data:image/svg+xml;base64,{base64.b64encode(figure['svg'].encode()).decode()}"


def imports_for(code: str) -> list[str]:
    """The lines that import what a problem's code uses."""
    return [line for prefix, line in _IMPORTS.items() if prefix in code]


def symbols_code(posed: Posed) -> str:
    """The cell that defines a problem's symbols."""
    symbols = "\n".join(posed["symbols"])
    return "\n".join([*imports_for(symbols), symbols])


def solution_code(posed: Posed) -> str:
    """The worked solution as one cell. It needs the problem's symbols, and nothing else."""
    blocks = ["\n".join(posed["givens"])]
    for said, code in posed["solution"]:
        comment = wrap(said.replace("$", ""), _WIDTH, initial_indent="# ", subsequent_indent="# ")
        blocks.append("\n".join([*comment, code]))
    code = "\n".join(["", *posed["givens"], *(code for _, code in posed["solution"])])
    return "\n\n".join(filter(None, ["\n".join(imports_for(code)), *blocks]))


def worked_solution(posed: Posed) -> str:
    """The worked solution as Markdown, with what each step comes to."""
    return "\n\n".join(_paragraphs(posed))


def _paragraphs(posed: Posed) -> Iterator[str]:
    if posed["givens"]:
        yield "The givens, in SI units:"
        yield _fenced("\n".join(posed["givens"]))
    for number, (said, code, result) in enumerate(worked_steps(posed), start=1):
        yield from filter(None, [f"**{number}.** {said}", _fenced(code), result])


def worked_steps(posed: Posed) -> Iterator[tuple[str, str, str]]:
    """For each step of the solution: its sentence, its code, and what it comes to, or ""."""
    everything = "\n".join([*posed["symbols"], solution_code(posed)])
    names: dict[str, Any] = {}
    exec("\n".join([*imports_for(everything), *posed["symbols"], *posed["givens"]]), names)
    units = {part["name"]: part["ask"].get("unit", "") for part in posed["key"]["parts"]}
    for said, code in posed["solution"]:
        exec(code, names)
        results = [_result(name, names[name], units.get(name, "")) for name in _assigned(code)]
        shown = "; ".join(filter(None, results))
        yield said, code, shown and f"So {shown}."


def _fenced(code: str) -> str:
    return f"```python\n{code}\n```"


def _assigned(code: str) -> list[str]:
    targets = [t for s in ast.parse(code).body if isinstance(s, ast.Assign) for t in s.targets]
    names = (name for target in targets for name in getattr(target, "elts", [target]))
    return list(dict.fromkeys(name.id for name in names if isinstance(name, ast.Name)))


def _result(name: str, value: Any, unit: str) -> str:
    """What a variable holds, in a sentence, if it is a number, a small array or a formula."""
    if hasattr(value, "free_symbols"):
        import sympy as sp

        return f"`{name}` = ${sp.latex(value)}$"
    numbers = np.array(value if isinstance(value, float | int | list | np.ndarray) else None)
    if numbers.dtype.kind not in "fi" or numbers.ndim > 2 or not 0 < numbers.size <= 36:
        return ""
    # What is left of a zero by rounding would otherwise be shown to four figures.
    numbers = np.where(abs(numbers) < 1e-12 * abs(numbers).max(), 0, numbers)
    rows = [[printed(entry) for entry in row] for row in np.atleast_2d(numbers)]
    if numbers.ndim == 2:
        table = r" \\ ".join(" & ".join(f"\\text{{{entry}}}" for entry in row) for row in rows)
        text = f"$\\begin{{bmatrix}} {table} \\end{{bmatrix}}$"
    else:
        text = f"({', '.join(rows[0])})" if numbers.ndim else rows[0][0]
    return f"`{name}` = {text} {unit_text(unit)}".rstrip()


def printed(number: float, figures: int = 4) -> str:
    """A number as it is set in a sentence.

    >>> printed(-0.25), printed(1.2e-5), printed(48000), printed(1234.56)
    ('−0.25', '1.2 × 10⁻⁵', '48000', '1235')
    """
    number = float(f"{number + 0:.{figures}g}")
    if number == 0 or 1e-3 <= abs(number) < 1e6:
        return f"{number + 0:.{max(figures, 6)}g}".replace("-", "−")
    mantissa, power = f"{number:.{figures}e}".split("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(mantissa):g} × 10{raised}".replace("-", "−")
