"""Grade a class: a pool of threads scores the submissions, and the main thread records them."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from nbformat import NotebookNode
from sqlalchemy.exc import OperationalError

from cogwork.course.files import PICTURES, drafting, replace_file
from cogwork.course.grading.coursework import Coursework
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Submission, Ungradable
from cogwork.course.grading.record import fingerprints
from cogwork.course.grading.record.autograded import for_marking, rubrics
from cogwork.course.grading.record.entry import Result
from cogwork.course.grading.record.gradebook import Book
from cogwork.course.grading.record.workspace import Workspace
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.scoring import score

# A submission, and the failed result that says where its own is to be stored.
Placed = tuple[Submission, Result]


@dataclass(frozen=True)
class _Graded:
    """A result with its two notebooks and the student's own lesson, which a failed one lacks."""

    result: Result
    submitted: bytes = b""
    autograded: bytes = b""
    lesson: Lesson | None = None


class Batch:
    """One lesson's grading. Making it brings the gradebook into line with the master."""

    def __init__(self, space: Workspace, book: Book, work: Coursework, runner: Runner) -> None:
        self._space, self._book, self._work, self._runner = space, book, work, runner
        self._lesson = lesson = work.lesson
        self._rubrics = rubrics(lesson, work.master)
        self._edition = fingerprints.of_exercises(work)
        self._grader = fingerprints.of_grader(work, runner.limits)
        self._classmates = fingerprints.of_classmates(work)
        # What Formgrader's page may ask for beside a notebook.
        self._pictures = {
            name: content
            for name, content in lesson.files.items()
            if Path(name).suffix.lower() in PICTURES
        }
        book.set_lesson(lesson, work.master, self._edition)

    def grade(self, submissions: Sequence[Placed], jobs: int, advance: Callable[[], None]) -> int:
        """Record a result for everyone, and return how many earlier results still stood."""
        unchanged = 0
        pool = ThreadPoolExecutor(jobs, "grader")
        try:
            for graded in self._finished(pool, submissions, jobs):
                if graded is None:
                    unchanged += 1
                else:
                    self._record_or_fail(graded)
                advance()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            self._runner.stop()
            raise
        finally:
            pool.shutdown()
        return unchanged

    def _finished(
        self, pool: ThreadPoolExecutor, submissions: Sequence[Placed], jobs: int
    ) -> Iterator[_Graded | None]:
        """Few are in flight at once, so that memory does not grow with the class."""
        waiting = iter(submissions)
        flying: set[Future[_Graded | None]] = set()
        while True:
            for submission, blank in islice(waiting, 2 * jobs - len(flying)):
                known = self._book.fingerprint(self._lesson, blank.key)
                flying.add(pool.submit(self._grade, submission, blank, known))
            if not flying:
                return
            # On Windows, Ctrl+C does not end a wait that has no timeout.
            done, flying = wait(flying, timeout=1, return_when=FIRST_COMPLETED)
            yield from (job.result() for job in done)

    def _grade(self, submission: Submission, blank: Result, known: str) -> _Graded | None:
        """In a worker thread. None means that the result with the fingerprint `known` stands."""
        failed = replace(blank, edition=self._edition)
        try:
            lesson = self._work.lesson_for(submission.person)
            stamp = fingerprints.of_submission(submission, lesson, self._grader)
            # A result with a query stands only while the class does.
            queried = stamp + self._classmates
            if known in (stamp, queried):
                return None
            scored = score(self._runner, lesson, submission)
            causes, queries = dict(scored.causes), self._work.queries(submission.person, scored)
            for query in queries:
                causes[query.exercise] = f"{causes.get(query.exercise, '')} {query.text}".strip()
            result = replace(
                failed,
                status=scored.status,
                notes=scored.notes,
                doubts=(*scored.doubts, *(query.told for query in queries if query.told)),
                causes=causes,
                fingerprint=queried if queries else stamp,
                answers=scored.rebuilt.answers,
                verdicts=scored.verdicts,
                pictures=fingerprints.of_pictures(scored.notebook, lesson.tasks),
            )
            marking = for_marking(lesson, scored, self._rubrics)
            return _Graded(result, _saved(scored.rebuilt.notebook), _saved(marking), lesson)
        # A failure has no fingerprint: its cause may lie with this machine, and may pass.
        except Ungradable as error:
            return _Graded(replace(failed, notes=(str(error),)))
        except Exception as error:
            return _Graded(replace(failed, notes=(_unexpected(error),)))

    def _record_or_fail(self, graded: _Graded) -> None:
        """One student's result must not stop the class, but a fault of the disk does."""
        try:
            self._record(graded)
        except (OSError, OperationalError):
            raise
        except Exception as error:
            was = graded.result
            failed = Result(was.person, "failed", (_unexpected(error),), was.late)
            failed = replace(failed, delivery=was.delivery, stored_as=was.stored_as)
            self._record(
                _Graded(replace(failed, first_run=was.first_run, latest_run=was.latest_run))
            )

    def _record(self, graded: _Graded) -> None:
        """Store a result. A score is never given up for a file that has no work to be scored."""
        result, name = graded.result, self._lesson.name
        student = result.key
        earlier = self._book.result(name, student)
        if earlier and (result.status == "failed" or result.repeats(earlier)):
            # Grading an old download again must not make it newer than an e-mail since.
            result = replace(result, latest_run=earlier.latest_run)
        if earlier and earlier.outweighs(result):
            self._book.commit(self._lesson, earlier.despite(result))
        elif result.status == "failed":
            self._book.commit(self._lesson, result)
        else:
            notebook = self._space.autograded(student, name)
            for picture, content in self._pictures.items():
                replace_file(notebook.parent / picture, content)
            # Drafts first, so that a full disk leaves the earlier result whole.
            with (
                drafting(notebook) as marking,
                drafting(self._space.submitted(student, name)) as work,
            ):
                marking.write_bytes(graded.autograded)
                work.write_bytes(graded.submitted)
                self._book.commit(self._lesson, result, graded.lesson)


def _saved(notebook: NotebookNode) -> bytes:
    return json.dumps(notebook, ensure_ascii=False).encode("utf-8", "replace")


def _unexpected(error: Exception) -> str:
    return (
        f"The grader itself failed ({type(error).__name__}: {str(error)[:200]}). "
        "Grade again, and if it fails again, mark this one by hand."
    )
