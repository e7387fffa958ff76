"""What the gradebook keeps of a student's lesson beyond nbgrader's own tables."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace

from cogwork.checks.verdict import Verdict
from cogwork.course.grading.model import Delivery, Person, Standing

# Of the JSON in the gradebook's own rows. Raise it with any change, and go on reading the old.
ROW_FORMAT = 2


@dataclass(frozen=True)
class Result:
    """What came of one submission.

    `fingerprint` stands for all that went into it ("" to have it tried again), and `edition` for
    the version of the lesson's exercises. `doubts` and `causes` are as `scoring.Scored` has them.
    `setback` says why a file handed in since then has not replaced this result.

    `person` is as the download named them. `stored_as` is the name under which nbgrader has them,
    if that is another. The lesson's runs are numbered: `first_run` brought work under that name,
    and `latest_run` these answers.
    """

    person: Person
    status: Standing
    notes: tuple[str, ...] = ()
    late: bool = False
    fingerprint: str = ""
    edition: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    pictures: Mapping[str, str] = field(default_factory=dict)
    doubts: tuple[str, ...] = ()
    causes: Mapping[str, str] = field(default_factory=dict)
    setback: str = ""
    delivery: Delivery = Delivery()
    stored_as: str = ""
    first_run: int = 0
    latest_run: int = 0

    @property
    def key(self) -> str:
        """The `student` by which the gradebook and the workspace find this result."""
        return self.stored_as or self.person.student

    def repeats(self, other: "Result") -> bool:
        """Whether both have scores, and the same answer to every exercise that they share."""
        shared = self.answers.keys() & other.answers.keys()
        is_same = all(same_answer(self.whole_answer(e), other.whole_answer(e)) for e in shared)
        return is_same and "failed" not in (self.status, other.status)

    def outweighs(self, later: "Result") -> bool:
        """Whether this score stands against a later file that is unreadable, or has no answers."""
        emptied = any(self.answers.values()) and not any(later.answers.values())
        return self.status != "failed" and (later.status == "failed" or emptied)

    def despite(self, later: "Result") -> "Result":
        """This result, flagged with what was wrong with the later file."""
        why = " ".join(later.notes)
        setback = f"The earlier score is kept, since the latest file could not replace it. {why}"
        return replace(self, fingerprint="", setback=setback)

    def whole_answer(self, exercise: str) -> str:
        """What a mark is given to: the text, and a digest of any pictures pasted into it."""
        return f"{self.answers.get(exercise, '')}\n{self.pictures.get(exercise, '')}".strip()


@dataclass(frozen=True)
class HandMark:
    """What a marker gave to one answer, when its exercise was worth `out_of`."""

    exercise: str
    answer: str
    out_of: float
    points: float | None
    extra: float | None
    comment: str | None

    def is_for(self, exercise: str, answer: str) -> bool:
        return self.exercise == exercise and same_answer(self.answer, answer)

    def __str__(self) -> str:
        given = [] if self.points is None else [f"{self.points:g} of {self.out_of:g}"]
        given += [f"{self.extra:g} extra credit"] if self.extra else []
        given += [f'the comment "{self.comment}"'] if self.comment else []
        return " and ".join(given)


@dataclass(frozen=True)
class Entry:
    """A result, and the marker's work around it.

    `shelf` has marks given to answers that the student has since changed, oldest first. If such
    an answer comes back, so does its mark. `doubts` has, by exercise, what the marker should look
    at. `seen` has the answers as they were when last scored.
    """

    result: Result
    shelf: tuple[HandMark, ...] = ()
    doubts: Mapping[str, str] = field(default_factory=dict)
    seen: Mapping[str, str] = field(default_factory=dict)

    def dumps(self) -> str:
        return json.dumps({"format": ROW_FORMAT, **asdict(self)})

    @classmethod
    def loads(cls, text: str) -> "Entry":
        data = json.loads(text)
        result = data["result"]
        result["person"] = Person.from_stored(result["person"])
        result["delivery"] = Delivery.from_stored(result.get("delivery", {}))
        result["notes"] = tuple(result["notes"])
        result["doubts"] = tuple(result.get("doubts", ()))
        result["verdicts"] = {
            exercise: Verdict.from_stored(verdict)
            for exercise, verdict in result["verdicts"].items()
        }
        shelf = tuple(HandMark(**mark) for mark in data["shelf"])
        return cls(Result(**result), shelf, data["doubts"], data["seen"])


def same_answer(one: str, other: str) -> bool:
    r"""Editors change line endings and trailing spaces unasked.

    >>> same_answer("n = 4 \r\n", "n = 4"), same_answer("n = 4", "n = 5")
    (True, False)
    """
    first, second = ([line.rstrip() for line in text.strip().splitlines()] for text in (one, other))
    return first == second
