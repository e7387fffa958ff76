"""The checks as the book runs them: in a browser, with no IPython, SciPy or Matplotlib.

The book's pages are its only caller, so nothing here is public.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from cogwork.inpage.checking import check, prepare
from cogwork.inpage.dealing import deal, solution
from cogwork.inpage.lesson import Lesson


def answer(folder: str, request: str) -> str:
    """The reply to a page's request, both as JSON. `folder` holds the lesson's unpacked zip."""
    return json.dumps(_reply(_lesson(folder), json.loads(request)))


def _reply(lesson: Lesson, request: dict[str, Any]) -> dict[str, Any]:
    match request:
        case {"do": "prepare", "exercise": exercise}:
            prepare(lesson, exercise)
            return {}
        case {"do": "check", "exercise": exercise, "source": source}:
            answers, failures = request.get("answers", {}), request.get("failures", 0)
            return check(lesson, exercise, source, answers, failures)
        case {"do": "problem"}:
            return deal(lesson, request.get("kind", ""))
        case {"do": "solution", "exercise": exercise}:
            return {"html": solution(lesson, exercise)}
    raise ValueError(f"Cannot answer {request!r:.80}. Reload the page.")


@cache
def _lesson(folder: str) -> Lesson:
    return Lesson(Path(folder).resolve())
