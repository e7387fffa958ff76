"""What a class was given to do, as grading needs it. A lesson is the plain case."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from cogwork.course.authoring import masters
from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Person
from cogwork.course.grading.scoring import Scored


@dataclass(frozen=True)
class Query:
    """Something about an exercise for the marker to look at.

    `text` may name a classmate, so the student sees only `told`.
    """

    exercise: str
    text: str
    told: str = ""


@dataclass
class Coursework:
    """`lesson` has what the whole class shares. `definitions` changes if the right answers do.

    `master` is the notebook with any hidden tests and rubrics. `classmates` changes if a query
    could now name someone else.
    """

    lesson: Lesson
    master: NotebookNode
    definitions: str
    classmates: str = ""

    @classmethod
    def of_lesson(cls, lesson: Lesson) -> "Coursework":
        master = masters.read_master(lesson.folder / f"{lesson.name}.ipynb")
        definitions = (lesson.folder / masters.EXERCISES_FILE).read_text("utf-8", "replace")
        return cls(lesson, master, definitions)

    def lesson_for(self, person: Person) -> Lesson:
        """The lesson with this student's prompts and keys. Raises Ungradable if they have none."""
        return self.lesson

    def queries(self, person: Person, scored: Scored) -> Sequence[Query]:
        """What a student's work has in common with their classmates'."""
        return ()
