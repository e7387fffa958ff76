"""Deal a lesson's practice problems, and show their worked solutions, as HTML."""

import re
from html import escape
from typing import Any

from cogwork.checks.posed import figure_address, worked_steps
from cogwork.checks.practice import blanks, kinds_in, shuffled, symbols_ready
from cogwork.checks.verdict import markup
from cogwork.inpage.lesson import Lesson
from cogwork.inpage.shell import fresh_shell


def deal(lesson: Lesson, kind: str) -> dict[str, Any]:
    """A problem of that kind that has not been dealt since Python started."""
    if not lesson.undealt.get(kind):
        lesson.undealt[kind] = shuffled(lesson.bank, kind)
    posed = lesson.undealt[kind].pop()
    first, end, rest = lesson.html[posed["prompt"]].partition("</p>")
    parts = [f"<h4>{escape(posed['title'])} ({escape(posed['level'])})</h4>", first, end]
    if figure := posed["figure"]:
        parts.append(f'<p><img src="{figure_address(figure)}" alt="{escape(figure["alt"])}"></p>')
    parts.append(rest)
    if ready := symbols_ready(posed):
        parts.append(f"<p>{markup(ready)}</p>")
    return {
        "exercise": next(name for name, one in lesson.problems.items() if one is posed),
        "html": "".join(parts),
        "source": blanks(posed),
        "kinds": kinds_in(lesson.bank),
    }


def solution(lesson: Lesson, exercise: str) -> str:
    """The worked solution, with this problem's own numbers."""
    posed = lesson.problem(exercise)
    parts = ["<h4>Worked solution</h4>"]
    if posed["givens"]:
        parts += ["<p>The givens, in SI units:</p>", _code("\n".join(posed["givens"]))]
    parts.append("<ol>")
    with fresh_shell(lesson.folder):
        for said, code, result in worked_steps(posed):
            parts.append(f"<li>{lesson.html[said]}{_code(code)}{_result(result)}</li>")
    return "".join([*parts, "</ol>"])


def maths(tex: str, is_block: bool = False) -> str:
    """A formula, marked as Sphinx marks one for MathJax."""
    tag, text = ("div", rf"\[{tex}\]") if is_block else ("span", rf"\({tex}\)")
    return f'<{tag} class="math notranslate nohighlight">{escape(text)}</{tag}>'


def _code(code: str) -> str:
    return f"<pre><code>{escape(code)}</code></pre>"


def _result(sentence: str) -> str:
    pieces = enumerate(re.split(r"\$([^$]+)\$", sentence))
    return sentence and f"<p>{''.join(maths(p) if at % 2 else markup(p) for at, p in pieces)}</p>"
