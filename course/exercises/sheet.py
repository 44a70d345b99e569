"""What a lesson's exercise shows one person."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

from django.http import HttpRequest

from course.classroom.access import learner
from course.classroom.models import Cohort, User
from course.exercises import held_edits, work
from course.exercises.kinds import KINDS, Kind
from course.exercises.models import Draft, Submission
from course.exercises.status import ExerciseStatus
from course.exercises.student_status import own_statuses
from course.markup.lesson import Exercise
from course.wall.wire import Json

WAS_SIGNED_OUT = "You were signed out. Your answers are here again, so press Submit."


@dataclass
class Sheet:
    exercise: Exercise
    user: User | None
    cohort: Cohort | None
    refusal: str = ""
    """Why the last press of Submit handed nothing in."""
    writer: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def kind(self) -> Kind:
        return KINDS[self.exercise.kind]

    @cached_property
    def status(self) -> ExerciseStatus | None:
        id = self.exercise.id
        return own_statuses(self.user, self.cohort, id).get(id) if self.user else None

    @cached_property
    def draft(self) -> Draft:
        return (self.status and self.status.draft) or Draft()

    @cached_property
    def fields(self) -> Json:
        status = self.status
        assignment = status.assignment if status else work.assignment_of(None, self.exercise.id)
        return self.kind.fields(self.exercise, assignment, self.user, self.draft.answers)

    @property
    def left_empty(self) -> list[str]:
        submission = self.status.submission if self.status else None
        return KINDS[submission.kind].omissions(submission) if submission else []

    @cached_property
    def has_changes(self) -> bool:
        return differs(self.draft, self.status.submission if self.status else None)


def differs(draft: Draft, submission: Submission | None) -> bool:
    """Whether a draft has changed since it was handed in. A submission may hold more than it."""
    if submission is None:
        return False
    names = {*draft.answers, "evidence"}
    return any(draft.answers.get(name) != submission.answers.get(name) for name in names)


def sheet_for(request: HttpRequest, exercise: Exercise) -> Sheet:
    if (user := learner(request)) is None:
        return Sheet(exercise, None, None)
    refusal = request.session.pop(_refusal_key(exercise), "")
    if held_edits.restore_held(request, user, exercise.id):
        refusal = WAS_SIGNED_OUT
    sheet = Sheet(exercise, user, user.cohort, refusal)
    if sheet.status:
        sheet.status.note_view()
    return sheet


def refuse(request: HttpRequest, exercise: Exercise, reason: str) -> None:
    """Have the exercise's next sheet say, beside its button, why nothing was handed in."""
    request.session[_refusal_key(exercise)] = reason


def _refusal_key(exercise: Exercise) -> str:
    return f"refusal.{exercise.id}"
