"""Send each feedback page back under the stamp of the very submission that it is about."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.grading.collect.collected import SECRET, TIMESTAMP, moment
from cogwork.course.grading.export import exports
from cogwork.course.grading.model import Record
from cogwork.course.grading.record.gradebook import opened
from cogwork.course.grading.record.workspace import Workspace, hold
from cogwork.course.hub.exchange import Exchange
from cogwork.course.hub.parcels import folder_name
from cogwork.course.layout import Course


@dataclass(frozen=True)
class Sent:
    """Who can now fetch a page, and what the instructor should know."""

    users: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Attempt:
    """One use of `nbgrader submit`. `stamps` has the two files by which feedback finds it."""

    user: str
    at: str
    stamps: dict[str, bytes]
    notebooks: list[str]


def graded_as(course: Course, out: Path, lesson: str) -> str | None:
    """The name in the gradebook of what the exchange calls `lesson`, if it has been graded."""
    if not Workspace(out).database.exists():
        return None
    with hold(out) as space, opened(space) as book:
        return next((n for n in book.lesson_names() if folder_name(course, n) == lesson), None)


def send_feedback(exchange: Exchange, out: Path, name: str, lesson: str) -> Sent:
    """Export afresh the pages of `name`, which the exchange calls `lesson`, and release them."""
    with hold(out) as space, opened(space) as book, TemporaryDirectory() as scratch:
        if name not in book.lesson_names():
            raise CourseError(f"{name} has not been graded in {out}. Run `cogwork grade` first.")
        records = exports.export(space, book, [name]).records[name]
        sent, attempts = Sent(), list(_attempts(exchange, lesson))
        for user in sorted({attempt.user for attempt in attempts} - _left_out(exchange, attempts)):
            own = [attempt for attempt in attempts if attempt.user == user]
            _stage(space, records, own, Path(scratch, "feedback", user, lesson), sent)
        users = {f"{attempt.user}/{lesson}" for attempt in attempts}
        for record in records:
            if record.delivery.upload not in users or _is_partner(record):
                sent.warnings.append(
                    f"{record.person.student}: what was graded is not their own submission to the "
                    f"exchange. Send {space.feedback(record.person.student, name)} yourself."
                )
        layout = {"root": scratch, "feedback_directory": "feedback"}
        layout["directory_structure"] = CourseDirectory().directory_structure
        if sent.users:
            with exchange.action(default.ExchangeReleaseFeedback, lesson, layout) as action:
                action.start()
    return sent


def _stage(
    space: Workspace, records: list[Record], attempts: list[_Attempt], folder: Path, sent: Sent
) -> None:
    """Lay one user's page out in `folder` as nbgrader's `release_feedback` wants it."""
    user, by_time = attempts[0].user, {attempt.at: attempt for attempt in attempts}
    own = [r for r in records if r.delivery.upload == f"{user}/{folder.name}"]
    record = next((r for r in own if r.delivery.at in by_time and not _is_partner(r)), None)
    if record is None:
        sent.warnings.append(f"{user}: no submission of theirs to the exchange has a result here.")
        return
    attempt, page = (
        by_time[record.delivery.at],
        space.feedback(record.person.student, record.lesson),
    )
    if not (attempt.notebooks and page.is_file()):
        lacking = "page" if attempt.notebooks else "notebook at the top of their folder"
        sent.warnings.append(f"{user}: nothing was sent, since there is no {lacking}.")
        return
    # A student's nbgrader asks for a page by the name of each notebook that they handed in.
    pages = {f"{notebook}.html": page.read_bytes() for notebook in attempt.notebooks}
    for name, content in (pages | attempt.stamps).items():
        replace_file(folder / name, content)
        (folder / name).chmod(0o644)  # nbgrader copies the mode, and students must read it.
    sent.users.append(user)
    if attempt.at != max(by_time):
        sent.warnings.append(
            f"{user}: the page is for an earlier submission, and is filed under that one. "
            "Their latest has no score: collect and grade again, or see its note."
        )
    if record.unmarked or record.status in ("review", "failed"):
        waiting = "has answers still unmarked" if record.unmarked else f"is `{record.status}`"
        sent.warnings.append(f"{user}: the result {waiting}. Send again when that changes.")


def _is_partner(record: Record) -> bool:
    return record.stored_as not in ("", record.person.student)


def _left_out(exchange: Exchange, attempts: list[_Attempt]) -> set[str]:
    """By nbgrader's own options to choose students."""
    only, excluded = exchange.coursedir.student_id, exchange.coursedir.student_id_exclude
    others = {attempt.user for attempt in attempts if only not in ("", "*", attempt.user)}
    return others | set(excluded.split(","))


def _attempts(exchange: Exchange, lesson: str) -> Iterator[_Attempt]:
    """Those in the exchange, and those collected, which outlast a clearing of the exchange."""
    folders = [(path.parent.name, path) for path in exchange.submitted.glob(f"*/{lesson}")]
    with exchange.action(default.ExchangeList, lesson, {"student_id": ""}, inbound=True) as lister:
        lister.init_dest()
        for path in lister.assignments:
            folders.append((lister.parse_assignment(path)["student_id"], Path(path)))
    for user, folder in folders:
        with suppress(OSError):  # It is still being written, or was put there by hand.
            stamps = {name: (folder / name).read_bytes() for name in (TIMESTAMP, SECRET)}
            notebooks = [path.stem for path in folder.glob("[!.]*.ipynb")]
            if user.strip(".") and stamps[SECRET] and (at := moment(stamps[TIMESTAMP])):
                yield _Attempt(user, at, stamps, notebooks)
