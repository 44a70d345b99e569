"""What is waiting for staff in each class that they teach."""

from dataclasses import dataclass

from course.classroom.models import Cohort, User
from course.exercises.student_status import columns

MAX_CLASSES = 3
"""Each class's statuses are loaded to count its work, so only the latest few are shown."""


@dataclass(frozen=True)
class ClassAgenda:
    cohort: Cohort
    students: int
    to_grade: int
    flagged: int
    edits_to_review: int
    claims: int

    @property
    def is_clear(self) -> bool:
        return not (self.to_grade or self.flagged or self.edits_to_review or self.claims)


def class_agendas(user: User) -> list[ClassAgenda]:
    newest_first = sorted(user.taught, key=lambda cohort: cohort.id, reverse=True)
    return [_agenda_of(cohort) for cohort in newest_first[:MAX_CLASSES]]


def _agenda_of(cohort: Cohort) -> ClassAgenda:
    students = list(cohort.students)
    exercises = [column for column in columns(cohort, students).values() if not column.is_dropped]
    statuses = [status for column in exercises for status in column.statuses]
    return ClassAgenda(
        cohort=cohort,
        students=len(students),
        to_grade=sum(status.awaits_grading for status in statuses),
        flagged=sum(status.is_flagged for status in statuses),
        edits_to_review=sum(column.needs_a_decision for column in exercises),
        claims=sum(bool(student.claims_to_be) for student in students),
    )
