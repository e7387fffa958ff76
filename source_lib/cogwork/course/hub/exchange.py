"""Release and collect through nbgrader's exchange, set up as nbgrader's own commands find it."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dateutil.parser import ParserError
from jupyter_core.paths import jupyter_config_path
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory, default
from traitlets.config import Application, Config

from cogwork.course.authoring.sources import read_config
from cogwork.course.errors import CourseError
from cogwork.course.grading.collect.collected import TIMESTAMP
from cogwork.course.hub.parcels import Parcel
from cogwork.course.hub.plugins import ReleaseAssignment
from cogwork.course.layout import Course
from cogwork.course.terminal import explain, say


class _Warnings(logging.Handler):
    """Passes nbgrader's warnings on. What is fatal comes as an exception too."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING:
            say(f"nbgrader: {' '.join(record.getMessage().split())}", "yellow", stderr=True)


class _Collect(default.ExchangeCollect):
    """One student's broken submission costs nobody else theirs, nor them their earlier one."""

    src_records: list[dict[str, Any]]

    def _sort_by_timestamp(self, records: list[dict[str, Any]]) -> list[dict[str, Any]]:
        def is_unfinished(record: dict[str, Any]) -> bool:
            return not os.access(Path(self.inbound_path, record["filename"], TIMESTAMP), os.R_OK)

        latest_first = super()._sort_by_timestamp(records)
        if is_unfinished(latest_first[0]):
            self.log.warning(f"{latest_first[0]['filename']} is unfinished. Ask for it again.")
        return sorted(latest_first, key=is_unfinished)

    def copy_files(self) -> None:
        collected = []
        for record in list(self.src_records):
            self.src_records = [record]
            try:
                super().copy_files()
                collected.append(record)
            except (OSError, RuntimeError) as error:  # The second is for a folder's size.
                self.log.warning(f"{record['username']} was not collected: {explain(error)}")
        self.src_records = collected


class Exchange:
    """A course's part of the exchange."""

    def __init__(self, config: Config, coursedir: CourseDirectory | None = None) -> None:
        self.config = config
        self.coursedir = coursedir or CourseDirectory(config=config)
        self.root = Path(default.Exchange(config=config).root)

    @classmethod
    def of(cls, course: Course) -> "Exchange":
        """By the hub's settings, the user's, and above those the course's nbgrader_config.py."""
        if sys.platform == "win32":
            raise CourseError("nbgrader's exchange does not work on Windows. Run this on the hub.")
        app = Application(raise_config_file_errors=True)
        try:
            app.load_config_file("nbgrader_config", jupyter_config_path())
        except Exception as error:  # the file is the administrator's own Python
            raise CourseError(
                f"An nbgrader_config.py in one of Jupyter's folders does not run: {error!r}. "
                "`jupyter --paths` lists them."
            ) from None
        app.config.CourseDirectory.student_id = "*"  # A hub may set it to whoever is signed in.
        app.config.merge(read_config(course))
        if not issubclass(ExchangeFactory(config=app.config).submit, default.ExchangeSubmit):
            raise CourseError(
                "This hub has an exchange plugin, and Cogwork knows only nbgrader's own shared "
                "folder. Hand out with `cogwork hub folder` or a zip."
            )
        exchange = cls(app.config)
        if not exchange.root.is_dir():
            raise CourseError(
                f"There is no exchange at {exchange.root}. Run this on the hub. If its exchange is "
                'elsewhere, add c.Exchange.root = "PATH" to nbgrader_config.py.'
            )
        return exchange

    @property
    def outbound(self) -> Path:
        """Where students fetch from."""
        return self.root / self.coursedir.course_id / "outbound"

    @property
    def submitted(self) -> Path:
        """Where their work is collected to."""
        return Path(self.coursedir.root, self.coursedir.submitted_directory)

    def release(self, parcel: Parcel) -> None:
        with self.action(ReleaseAssignment, parcel.name, force=True) as action:
            action.parcel = parcel
            action.start()

    def collect(self, lesson: str) -> int:
        """Bring each student's latest submission into `submitted`, and return how many have one."""
        if not self.outbound.is_dir():
            raise CourseError(f"Nothing has been released to {self.root}. Release {lesson} first.")
        # The course's `ignore` is for masters, and would drop a student's own problems.py.
        folders = {"ignore": CourseDirectory().ignore}
        with self.action(_Collect, lesson, folders, update=True) as action:
            if not action.before_duedate:  # It needs no gradebook of its own beside Cogwork's.
                action.coursedir.db_url = "sqlite://"
            action.start()
            return len(action.src_records)

    @contextmanager
    def action(
        self, kind: type, lesson: str, folders: dict[str, Any] | None = None, **traits: Any
    ) -> Iterator[Any]:
        """One of nbgrader's actions on a lesson. `folders` are traits of its CourseDirectory."""
        log = logging.Logger("exchange")
        log.addHandler(_Warnings())
        coursedir = CourseDirectory(config=self.config, assignment_id=lesson, **(folders or {}))
        given = {"coursedir": coursedir, "authenticator": Authenticator(config=self.config)}
        try:
            yield kind(config=self.config, log=log, **given, **traits)
        except (ExchangeError, ParserError) as error:  # The second is for a stray folder's name.
            raise CourseError(f"nbgrader's exchange at {self.root} refused: {error}") from None
