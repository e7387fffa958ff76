"""What `cogwork mark` changes in Formgrader: its first page, names, maths and some buttons.

Stock Formgrader puts a name from nbgrader's tables into a page as HTML. Here a name comes whole
from Cogwork's own table, and is shown as text.
"""

import html
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from jinja2 import DictLoader
from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode
from nbgrader import api
from nbgrader.exchange.abc import ExchangeList
from nbgrader.server_extensions.formgrader import apihandlers, handlers
from nbgrader.server_extensions.formgrader.base import BaseHandler, check_xsrf
from tornado.web import Application, authenticated

from cogwork.course.errors import CourseError
from cogwork.course.grading.export.exports import export
from cogwork.course.grading.record.autograded import typeset
from cogwork.course.grading.record.database import EntryRow
from cogwork.course.grading.record.entry import Entry
from cogwork.course.grading.record.gradebook import opened
from cogwork.course.grading.record.unmarked import worth_marking
from cogwork.course.grading.record.workspace import Workspace
from cogwork.course.layout import Course
from cogwork.course.pages.rendering import page
from cogwork.course.terminal import explain

FIRST_PAGE = "formgrader/unmarked"  # Its login cookie is good only within its own folder.

_INSTEAD = {
    "autograde": "It would run the student's code unconfined. Use `cogwork grade`.",
    "assign": "This folder has only a copy of the master. Use `cogwork release`.",
}
_NO_EXCHANGE = "`cogwork mark` uses no exchange. Run nbgrader's command from the course's root."


def fit(app: Application, space: Workspace) -> None:
    """Put the handlers below, and the exporter, in the place of Formgrader's own."""
    settings = app.settings
    settings["cogwork_space"] = space
    # Formgrader's template imports this one, which would fetch MathJax from the internet.
    head = "{% macro mathjax() %}{% raw %}" + page("formgrader.html") + "{% endraw %}{% endmacro %}"
    settings["nbgrader_exporter"] = _Exporter(
        config=settings["nbgrader_exporter"].config,
        extra_loaders=[DictLoader({"mathjax.html.j2": head})],
    )
    routes = {
        FIRST_PAGE: _FirstUnmarked,
        "formgrader/api/assignment/([^/]+)(?:/[^/]+)?/generate_feedback": _GenerateFeedback,
        "formgrader/api/(?:assignment|submission)/[^/]+(?:/[^/]+)?/"
        "(autograde|assign|collect|(?:un)?release|release_feedback)": _Refused,
    }
    for address, stock, *_ in [*handlers.default_handlers, *apihandlers.default_handlers]:
        routes |= {address[1:]: ours for ours in _REPLACEMENTS if stock in ours.__bases__}
    app.add_handlers(".*", [(settings["base_url"] + path, to) for path, to in routes.items()])
    rules = app.default_router.rules
    rules.insert(0, rules.pop(-2))  # Tornado tries the earliest first, and adds next to last.


class NoExchange(ExchangeList):
    """Formgrader lists the exchange for every page, and prints an error if there is none."""

    def start(self) -> list[Any]:
        return []


class _FirstUnmarked(BaseHandler):
    """Goes to the first submission that needs a mark, in the order that Next follows."""

    @authenticated
    @check_xsrf
    def get(self) -> None:
        self.redirect(f"{self.base_url}/formgrader/{next(self._waiting(), 'gradebook')}")

    def _waiting(self) -> Iterator[str]:
        counted = worth_marking(self.settings["cogwork_space"])
        waiting = self.gradebook.db.query(api.SubmittedNotebook).join(api.Notebook)
        waiting = waiting.filter(api.SubmittedNotebook.needs_manual_grade)
        for work in waiting.order_by(api.Notebook.name, api.SubmittedNotebook.id).all():
            flagged = {grade.name for grade in work.grades if grade.needs_manual_grade}
            for cell in counted.get((work.name, work.student.id), ()):
                if cell in flagged:
                    yield f"submissions/{work.id}/?{urlencode({'first': cell})}"


class _GenerateFeedback(BaseHandler):
    """Brings the pages that are handed back up to date, where nbgrader would add its own."""

    @authenticated
    @check_xsrf
    def post(self, lesson: str) -> None:
        space = self.settings["cogwork_space"]
        try:
            with opened(space) as book:
                done = export(space, book, [lesson])
            if lesson not in done.records:
                raise CourseError(f"{lesson} is still to be graded. Run `cogwork grade`.")
        except (CourseError, OSError) as error:
            self.write(json.dumps({"success": False, "log": explain(error)}))
        else:
            said = [f"The pages are in {space.root / 'feedback'}.", *done.notes]
            self.write(json.dumps({"success": True, "log": "\n".join(said)}))


class _Refused(BaseHandler):
    @authenticated
    @check_xsrf
    def post(self, action: str) -> None:
        self.write(json.dumps({"success": False, "log": _INSTEAD.get(action, _NO_EXCHANGE)}))


def _name(handler: BaseHandler, student: str, lesson: str | None = None) -> str:
    """The name, as plain text, of the student or group that has this id in nbgrader."""
    rows = handler.gradebook.db.query(EntryRow.content).filter_by(student=student)
    row = (rows.filter_by(lesson=lesson) if lesson else rows).first()
    if row is None:
        return student
    result = Entry.loads(row.content).result
    name = (lesson and result.delivery.group) or result.person.name or result.person.student
    if name == result.person.name and " " not in name:  # Canvas's files run the words together.
        listed = handler.gradebook.db.get(api.Student, student)
        if listed and listed.last_name:
            name = ", ".join(filter(None, (listed.last_name, listed.first_name)))
    return name[:200].encode(errors="replace").decode()


class _Submission(handlers.SubmissionHandler):
    @property
    def exporter(self) -> "_Submission":
        return self

    def from_filename(self, filename: str, resources: dict[str, Any]) -> Any:
        lesson = resources["assignment_id"]
        name = html.escape(_name(self, resources["student"], lesson))
        folder = Course(self.settings["cogwork_space"].root).solutions / lesson
        resources |= {"student": name, "first_name": None, "last_name": None, "pictures": folder}
        return super().exporter.from_filename(filename, resources=resources)


class _Exporter(HTMLExporter):
    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **more: Any) -> Any:
        typeset(nb, resources["pictures"])
        return super().from_notebook_node(nb, resources, **more)


class _MarkingPage(handlers.GradebookNotebookSubmissionsHandler):
    def render(self, name: str, **values: Any) -> str:
        shown = '<script>$(document).one("ajaxStop", () => toggleAllNames());</script></body>'
        return super().render(name, **values).replace("</body>", shown)


class _MarkingList(apihandlers.SubmittedNotebookCollectionHandler):
    """Formgrader's scripts show what this list and the next hold as text."""

    def write(self, chunk: Any) -> None:
        if self.get_status() == 200:
            rows = json.loads(chunk)
            for row in rows:
                name = _name(self, row["student"], self.path_args[0])
                row.update(student=name, first_name=None, last_name=None)
            chunk = json.dumps(rows)
        super().write(chunk)


class _Named(BaseHandler):
    """For lists that show a missing name as "None". Only a comma splits a name."""

    def write(self, chunk: Any) -> None:
        if self.get_status() == 200:
            rows = json.loads(chunk)
            for row in rows:
                last, _, first = _name(self, row.get("student", row["id"])).partition(", ")
                row.update(last_name=last, first_name=first)
            chunk = json.dumps(rows)
        super().write(chunk)


class _Students(_Named, apihandlers.StudentCollectionHandler):
    pass


class _Submissions(_Named, apihandlers.SubmissionCollectionHandler):
    pass


class _NamesPage(BaseHandler):
    """Formgrader's scripts put a comma after a name, even if nothing follows it."""

    def render(self, name: str, **values: Any) -> str:
        return super().render(name, **values).replace("</body>", page("names.html") + "</body>")


class _StudentsPage(_NamesPage, handlers.ManageStudentsHandler):
    pass


class _SubmissionsPage(_NamesPage, handlers.ManageSubmissionsHandler):
    pass


_REPLACEMENTS = (
    *(_Submission, _MarkingPage, _MarkingList),
    *(_Students, _StudentsPage, _Submissions, _SubmissionsPage),
)
