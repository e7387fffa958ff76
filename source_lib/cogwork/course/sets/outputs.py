"""The files that an instructor asks for, checked before anything is drawn."""

from dataclasses import astuple, dataclass
from pathlib import Path

from cogwork.course.authoring.handout import require_free_zip, require_outside
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course
from cogwork.course.sets import handing
from cogwork.course.sets.paper import require_free_page, write_paper
from cogwork.course.sets.store import ProblemSet
from cogwork.course.terminal import counted, say, short


@dataclass(frozen=True)
class Outputs:
    """Where each is to be written, if it is wanted."""

    zip_file: Path | None
    solved: Path | None
    paper: Path | None
    paper_solutions: Path | None

    def require_free(self, course: Course) -> None:
        """Raise if one would replace something else, or be handed out by accident."""
        targets = [path.resolve() for path in astuple(self) if path]
        for target in targets:
            require_outside(course, target)
            if targets.count(target) > 1:
                raise CourseError(f"Two options name {target}. Give each a place of its own.")
        if self.zip_file:
            require_free_zip(course, self.zip_file)
        if self.solved and self.solved.exists() and not self.solved.is_dir():
            raise CourseError(f"{self.solved} is a file. Give --solved a folder.")
        for target in filter(None, [self.paper, self.paper_solutions]):
            require_free_page(target)

    def write(self, course: Course, problem_set: ProblemSet) -> None:
        """Write each, and say so."""
        if not problem_set.is_personal:
            folder = short(handing.write_nbgrader_course(course, problem_set))
            say(f"Stock nbgrader can grade it too, in {folder}, as {problem_set.lesson_name}.")
        if self.zip_file:
            handing.write_set_zip(problem_set, self.zip_file)
            say(f"Wrote {self.zip_file}, for the whole class. It holds no answer.")
        if self.paper:
            write_paper(problem_set, self.paper)
            say(f"Wrote {self.paper}. Open it in a browser, and print it.")
        if self.paper_solutions:
            write_paper(problem_set, self.paper_solutions, with_solutions=True)
            say(f"Wrote {self.paper_solutions}, with the solutions.")
        if self.solved:
            count = len(handing.write_solved(problem_set, self.solved))
            say(f"Wrote {counted(count, 'solved notebook')} to {self.solved}.")
            for id in problem_set.students:
                if (name := handing.folder_name(id)) != id:
                    say(f"The id {id} cannot name a folder, so its notebook is in {name}.")
        if not any(astuple(self)):
            say("For a file to hand out, run this again with --zip FILE or --paper FILE.")
