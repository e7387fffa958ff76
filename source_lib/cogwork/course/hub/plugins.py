"""What nbgrader_config.py puts behind stock `release_assignment` and `release_feedback`.

Every nbgrader command imports this, so the rest of Cogwork is imported only when it is needed.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback

from cogwork.course.errors import CourseError
from cogwork.course.files import replace_file
from cogwork.course.layout import Course

if TYPE_CHECKING:
    from cogwork.course.hub.parcels import Parcel


class ReleaseAssignment(ExchangeReleaseAssignment):
    """Releases a given `parcel`, or else the lesson for credit: a key cannot be taken back."""

    parcel: "Parcel | None" = None

    def init_src(self) -> None:
        from cogwork.checks.keys import KEY_FILE
        from cogwork.course.hub.parcels import of_folder

        if self.parcel:
            self.src_path = self.parcel.name
            return
        super().init_src()
        folder = Path(self.src_path)
        if (folder / KEY_FILE).is_file():
            self.parcel = of_folder(folder, for_credit=True)
            self.log.info(f"Without its key. To send that too: cogwork hub release {folder.name}")

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        if not self.parcel:
            return super().do_copy(src, dest)
        for name, content in self.parcel.files.items():
            replace_file(Path(dest, name), content)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Releases Cogwork's pages if the lesson was graded into grading/, and else nbgrader's own."""

    def copy_files(self) -> None:
        from cogwork.course.commands.options import GRADING
        from cogwork.course.hub.exchange import Exchange
        from cogwork.course.hub.feedback import graded_as, send_feedback

        course, lesson = Course(Path(self.coursedir.root)), self.coursedir.assignment_id
        try:
            if name := graded_as(course, course.root / GRADING, lesson):
                exchange = Exchange(self.config, self.coursedir)
                sent = send_feedback(exchange, course.root / GRADING, name, lesson)
                for warning in sent.warnings:
                    self.log.warning(warning)
                self.log.info(
                    f"Released Cogwork's feedback to: {', '.join(sent.users) or 'nobody'}"
                )
                return
        except CourseError as error:
            self.fail(str(error))
        self.log.warning(
            f"Cogwork has not graded {lesson} into {GRADING}/, so only pages that nbgrader "
            "generated are released. Those show the hidden tests."
        )
        super().copy_files()
