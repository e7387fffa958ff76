"""gradebook.db: nbgrader's tables, and four of our own, so that one transaction covers all."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import URL, LargeBinary, NullPool, create_engine, inspect, select, text
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from cogwork.course.errors import CourseError
from cogwork.course.files import drafting
from cogwork.course.grading.record.assignment import COURSE_ID
from cogwork.course.grading.record.entry import ROW_FORMAT

# Without these, finding one student's grades reads the whole class's.
_INDEXED = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
    "submitted_assignment": "student_id",
}
_WRITABLE = "Make it and its folder writable, and run the command again."
_FREE = "Free some disk space, and run the command again: it goes on where it stopped."
_MENDS = {
    "READONLY": _WRITABLE,
    "CANTOPEN": _WRITABLE,
    "FULL": _FREE,
    "IOERR": _FREE,
    "BUSY": "Close any program that has it open, and run the command again.",
}


class _Base(DeclarativeBase):
    pass


class LessonRow(_Base):
    """A lesson as it was last graded, and the platform's sheet that is filled in for it."""

    __tablename__ = "cogwork_lesson"
    name: Mapped[str] = mapped_column(primary_key=True)
    edition: Mapped[str]
    content: Mapped[str]
    sheet: Mapped[bytes | None] = mapped_column(LargeBinary)
    sheet_name: Mapped[str | None]
    sheet_column: Mapped[str | None]


class EntryRow(_Base):
    """An Entry, as JSON. `student` is nbgrader's id."""

    __tablename__ = "cogwork_entry"
    lesson: Mapped[str] = mapped_column(primary_key=True)
    student: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[str]


class DrawRow(_Base):
    """The tasks on which a student was scored, as JSON, where each student has their own."""

    __tablename__ = "cogwork_draw"
    lesson: Mapped[str] = mapped_column(primary_key=True)
    student: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[str]


class ClassRow(_Base):
    """What the instructor has told of the class, as JSON. `people.told` has the kinds."""

    __tablename__ = "cogwork_class"
    kind: Mapped[str] = mapped_column(primary_key=True)
    lesson: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[str]


def connect(path: Path) -> Any:
    """nbgrader's Gradebook in that file, which is made if need be."""
    try:
        if not path.exists():
            _create(path)
        _refuse_newer(path)
        return api.Gradebook(_url(path), COURSE_ID)
    except DatabaseError as error:
        raise unusable(path, error) from error


def add_tables(db: Any) -> None:
    """Add those of our tables that are newer than the gradebook."""
    _Base.metadata.create_all(db.connection())


def has_class(connection: Any) -> bool:
    return bool(inspect(connection).has_table(ClassRow.__tablename__))


def unusable(path: Path, error: DatabaseError) -> CourseError:
    """SQLite's error in one line, with its mend."""
    kind = getattr(error.orig, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
    mend = _MENDS.get(kind, "Restore it from a backup, or grade into another --out.")
    return CourseError(f"Cannot use {path}: {error.orig}. {mend}")


def _refuse_newer(path: Path) -> None:
    """Look at every row first, so that a gradebook is never half rewritten in an older format."""
    with create_engine(_url(path), poolclass=NullPool).connect() as db:
        rows = db.scalars(select(LessonRow.content).union_all(select(EntryRow.content)))
        told = db.scalars(select(ClassRow.content)) if has_class(db) else ()
        newest = max((json.loads(row).get("format", 1) for row in chain(rows, told)), default=1)
    if newest > ROW_FORMAT:
        raise CourseError(
            f"{path} was written by a newer Cogwork: it has format {newest}, and this one reads "
            f"up to {ROW_FORMAT}. Nothing was changed. Update the package, or grade into another "
            "--out."
        )


def _url(path: Path) -> Any:
    return URL.create("sqlite", database=str(path), query={"timeout": "60"})


def _create(path: Path) -> None:
    """nbgrader would make it in many steps, one of which needs the `alembic` program on PATH."""
    from alembic.script import ScriptDirectory

    with drafting(path) as draft:
        draft.unlink(missing_ok=True)
        with create_engine(_url(draft), poolclass=NullPool).begin() as db:
            db.execute(text("PRAGMA journal_mode = OFF"))
            db.execute(text("BEGIN"))
            api.Base.metadata.create_all(db)
            _Base.metadata.create_all(db)
            for table, column in _INDEXED.items():
                db.execute(text(f"CREATE INDEX cogwork_{table} ON {table} ({column})"))
            db.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)"))
            version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            db.execute(text("INSERT INTO alembic_version VALUES (:version)"), {"version": version})
