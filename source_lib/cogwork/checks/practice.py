"""Practice: problems that were drawn when the lesson was released, dealt one at a time."""

import os
import random
import sys
from collections import defaultdict
from collections.abc import MutableMapping
from dataclasses import replace
from html import escape
from typing import Any, cast

from cogwork.checks.keys import PRACTICE_FILE, BadKey, read_key
from cogwork.checks.notebook import (
    TRIES_A_STEP,
    NotPassed,
    key_files,
    show,
    show_markdown,
    verdict_on,
)
from cogwork.checks.posed import figure_address, symbols_code, worked_solution
from cogwork.checks.probing.probe import probe, question
from cogwork.checks.schema import Bank, Part, Posed, Seen
from cogwork.checks.verdict import Status

_SOLUTION = "For the worked solution, run `problem.solution()` in a new cell."
_undealt: dict[tuple[str, str], list[Posed]] = defaultdict(list)  # by lesson, and kind asked for


class Practice:
    """The problem that `another_problem` has just shown."""

    def __init__(self, posed: Posed | None, namespace: MutableMapping[str, Any]) -> None:
        self._posed, self._namespace, self._failures = posed, namespace, 0
        self._dealt_at = len(namespace.get("_ih", []))

    def check(self) -> None:
        """Judge your answers, and show the verdict. Practice earns no points, and loses none."""
        if self._posed is None:
            return
        key = self._posed["key"]
        verdict = verdict_on(key, [*map(self._seen, key["parts"])], self._namespace)
        self._failures += verdict.status is Status.WRONG
        if verdict.passed:
            advice = f"Run `another_problem` again for a new one. {_SOLUTION}"
        else:
            advice = verdict.advice or _SOLUTION
        verdict = replace(verdict, advice=advice)
        steps = [key["nudge"], *key.get("steps", ())]
        show(verdict.text(), verdict.html(steps, self._failures // TRIES_A_STEP))

    def solution(self) -> None:
        """Show the worked solution, with this problem's own numbers."""
        if self._posed is not None:
            show_markdown(f"#### Worked solution\n\n{worked_solution(self._posed)}")

    def _seen(self, part: Part) -> Seen:
        """Nothing, if the only cells to have set the answer were for an earlier problem."""
        name, history = part["name"], self._namespace.get("_ih", [])
        is_old = any(name in source for source in history[: self._dealt_at])
        is_tried = any(name in source for source in history[self._dealt_at :])
        if is_old and not is_tried and self._namespace.get(name, ...) is ...:
            return {}
        return probe(question(part), self._namespace)

    def _ipython_display_(self) -> None:
        """It has shown itself already."""


def another_problem(lesson: str, kind: str = "") -> Practice:
    """Show a problem on a lesson, such as "04", that you have not had since Python started.

    `kind` may be a level ("warm-up", "standard" or "examination"), or the name of one kind of
    problem. The problem's symbols are defined for you, and earlier values of its answers cleared.
    """
    namespace = sys._getframe(1).f_globals
    if os.environ.get("NBGRADER_EXECUTION"):
        return Practice(None, namespace)
    lesson = str(lesson).zfill(2)
    waiting = _undealt[lesson, kind]
    if not waiting:
        waiting += shuffled(_read_bank(lesson, namespace), kind)
    posed = waiting.pop()
    exec(symbols_code(posed), namespace)
    namespace.update({part["name"]: ... for part in posed["key"]["parts"]})
    _show_problem(posed)
    return Practice(posed, namespace)


def _read_bank(lesson: str, namespace: MutableMapping[str, Any]) -> Bank:
    trouble = f"no {PRACTICE_FILE} here has problems on a lesson {lesson!r}"
    for path in key_files(lesson, namespace, [PRACTICE_FILE]):
        try:
            bank = cast(Bank, read_key(path))
        except BadKey as error:
            trouble = str(error)
            continue
        if all(family.startswith(f"{lesson}-") for family in bank["families"]):
            return bank
    raise NotPassed(f"Cannot draw a problem: {trouble}. Keep the notebook in its lesson's folder.")


def shuffled(bank: Bank, kind: str) -> list[Posed]:
    """The problems of that kind, to be dealt from the end: one of each family in turn."""
    families = [
        random.Random().sample(draws, len(draws))  # apart from any seed that the student has set
        for family, draws in bank["families"].items()
        if kind in ("", family, family[3:], draws[0]["level"])
    ]
    if not families:
        kinds = ", ".join(map(repr, kinds_in(bank)))
        raise NotPassed(f"This lesson has no problem of the kind {kind!r}. It has {kinds}.")
    return [posed for turn in zip(*families, strict=True) for posed in turn][::-1]


def kinds_in(bank: Bank) -> list[str]:
    """What can be asked for: the levels, then the families."""
    levels = dict.fromkeys(draws[0]["level"] for draws in bank["families"].values())
    return [*levels, *(family[3:] for family in bank["families"])]


def symbols_ready(posed: Posed) -> str:
    """The sentence that names the problem's symbols, if it has any."""
    names = [line.partition(" =")[0] for line in posed["symbols"]]
    return f"These symbols are ready to use: `{', '.join(names)}`." if names else ""


def blanks(posed: Posed) -> str:
    """The lines for the student to fill in."""
    return "\n".join(f"{part['name']} = ..." for part in posed["key"]["parts"])


def _show_problem(posed: Posed) -> None:
    """The schematic is an output of its own: in Markdown, neither Colab nor VS Code shows SVG."""
    first, _, rest = posed["prompt"].partition("\n\n")
    show_markdown(f"#### {posed['title']} ({posed['level']})\n\n{first}")
    if figure := posed["figure"]:
        source, alt = figure_address(figure), figure["alt"]
        show(alt, f'<img src="{source}" alt="{escape(alt)}" style="max-width:100%">')
    again = f'another_problem("{posed["family"][:2]}", "{posed["family"][3:]}")'
    paragraphs = [
        rest,
        symbols_ready(posed),
        f"```python\n{blanks(posed)}\n```",
        f"*For more of this kind, write* `problem = {again}`.",
    ]
    show_markdown("\n\n".join(filter(None, paragraphs)))
