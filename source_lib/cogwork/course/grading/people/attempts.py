"""One result for a student who has several in a lesson, such as an upload and a later e-mail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cogwork.course.grading.lesson import Lesson
from cogwork.course.grading.model import Mark, Record
from cogwork.course.grading.record.entry import Result, same_answer


@dataclass(frozen=True)
class Attempt:
    record: Record
    result: Result

    @property
    def label(self) -> str:
        return self.result.person.student


def flagged(record: Record, note: str) -> Record:
    status = "failed" if record.status == "failed" else "review"
    return replace(record, status=status, notes=(*record.notes, note))  # type: ignore[arg-type]


def latest(lesson: Lesson, attempts: Sequence[Attempt]) -> Record:
    """The last with work in it. Marks given by hand follow their answers, as in a regrading."""
    # Within one run, a folder beside a platform's files is likely to have been added later.
    *earlier, last = sorted(
        attempts, key=lambda a: (a.result.latest_run, not a.result.person.platform)
    )
    kept = next((a for a in earlier[::-1] if a.result.outweighs(last.result)), last)
    record = kept.record
    for other in (attempt for attempt in [last, *earlier[::-1]] if attempt is not kept):
        score = "no score" if other.record.score is None else f"{other.record.score:g}"
        note = f"The work handed in as {kept.label} counts, and not {other.label} ({score})."
        is_unsure = other is last or (
            other.result.latest_run == kept.result.latest_run
            and other.record.status != "failed"
            and not other.result.repeats(kept.result)
        )
        if is_unsure:
            why = "has no work that can be scored" if other is last else "may be the later"
            record = flagged(
                record,
                f"{note} That one {why}. Set either aside, with `cogwork students --remove NAME "
                "--lesson LESSON`.",
            )
        else:
            record = replace(record, notes=(*record.notes, note))
        record = _with_marks_of(other, lesson, replace(kept, record=record))
        if not kept.result.person.platform and not (record.delivery.at or record.delivery.upload):
            # An e-mail tells nothing of its time, and feedback goes back to the upload.
            is_late, delivery = record.late or other.record.late, other.record.delivery
            record = replace(record, late=is_late, delivery=replace(delivery, is_draft=False))
            kept = replace(kept, result=replace(kept.result, delivery=delivery))
    return record


def _with_marks_of(other: Attempt, lesson: Lesson, kept: Attempt) -> Record:
    record, marks = kept.record, {mark.exercise: mark for mark in kept.record.marks}
    for given in _given_by_hand(other.record):
        exercise, own = given.exercise, marks.get(given.exercise)
        answers = (attempt.result.whole_answer(exercise) for attempt in (kept, other))
        is_same = same_answer(*answers)
        if own and is_same and not (own.by_hand and given.by_hand):
            marks[exercise] = replace(
                given if given.by_hand else own, comment=own.comment or given.comment
            )
        elif own != given:
            said = [f"{given.points:g}"] * given.by_hand + [f'"{given.comment}"'] * bool(
                given.comment
            )
            note = (
                f"{lesson.tasks[exercise].title}: {' and '.join(said)}, given by hand to "
                f"{other.label}, no longer counts."
            )
            is_settled = not given.by_hand or (own and own.by_hand and not is_same)
            is_settled = is_settled or (own and own.by_hand and own.points == given.points)
            record = (
                replace(record, notes=(*record.notes, note))
                if is_settled
                else flagged(record, note)
            )
    return replace(record, marks=tuple(marks.values()))


def _given_by_hand(record: Record) -> Iterator[Mark]:
    return (mark for mark in record.marks if mark.by_hand or mark.comment)
