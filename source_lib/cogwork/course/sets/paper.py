"""A set as a page to print, for an examination on paper; and the same with its solutions."""

from pathlib import Path

from cogwork.checks.posed import statement, worked_solution
from cogwork.checks.schema import Posed
from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.pages.rendering import markdown_html, page, prompt_html
from cogwork.course.sets.store import ProblemSet

_OUR_PAGE = b'<body class="paper'


def require_free_page(target: Path) -> None:
    """Raise unless the file is new, or is a paper that may be written again."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise CourseError(f"A paper is a web page to print, so {target} must end in .html.")
    if target.exists() and _OUR_PAGE not in target.read_bytes():
        raise CourseError(f"{target} exists, and is not a paper. Choose another name.")


def write_paper(problem_set: ProblemSet, target: Path, with_solutions: bool = False) -> None:
    """Write one copy for each student, in the roster's order; or one with no id on it."""
    people = [(one.id, one.person.name, one.seat) for one in problem_set.students.values()]
    copies = [
        {
            "id": id,
            "name": "" if name == id else name,
            "problems": [
                _problem(posed, item.points, with_solutions)
                for item, posed in zip(problem_set.items, problem_set.problems(seat), strict=True)
            ],
        }
        for id, name, seat in people or [("", "", 0)]
    ]
    total = sum(problem_set.points.values())
    text = page(
        "paper.html", title=problem_set.title, total=total, copies=copies, solved=with_solutions
    )
    replace_file(target, text.encode())


def _problem(posed: Posed, points: float, with_solutions: bool) -> dict[str, object]:
    text = statement(posed["prompt"], posed["figure"])
    return {
        "title": posed["title"],
        "points": points,
        "statement": prompt_html(text, demote=2),
        "answers": [part["name"] for part in posed["key"]["parts"]],
        "solution": markdown_html(worked_solution(posed)) if with_solutions else "",
    }
