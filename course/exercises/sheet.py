"""What a lesson's exercise shows one person."""

import secrets
from dataclasses import asdict, dataclass, field
from functools import cached_property

from django.db.models import QuerySet
from django.http import HttpRequest

from course.classroom.access import learner
from course.classroom.models import User
from course.exercises import kinds, work
from course.exercises.models import Draft
from course.exercises.standing import Standing, own_standings
from course.exercises.worksheet import Answers
from course.lab.models import SavedPolicy, Trial
from course.markup.lesson import Exercise
from course.wall.parts import Part

SPARE_ROWS = 3
"""Without JavaScript no row can be added, so each column comes with blank ones."""
RECENT_TRIALS = 50


@dataclass
class Sheet:
    exercise: Exercise
    user: User | None
    writer: str = field(default_factory=lambda: secrets.token_hex(8))

    @cached_property
    def standing(self) -> Standing | None:
        id = self.exercise.id
        return own_standings(self.user, self.user.cohort, id).get(id) if self.user else None

    @cached_property
    def draft(self) -> Draft:
        return (self.standing and self.standing.draft) or Draft()

    @cached_property
    def worksheet(self) -> Answers:
        return Answers.from_json(self.draft.answers)

    @property
    def intrinsic_rows(self) -> list[str]:
        return self.worksheet.intrinsic + [""] * SPARE_ROWS

    @property
    def extraneous_rows(self) -> list[str]:
        return self.worksheet.extraneous + [""] * SPARE_ROWS

    @property
    def left_empty(self) -> list[str]:
        submission = self.standing.submission if self.standing else None
        if submission and self.exercise.kind == "worksheet":
            return Answers.from_json(submission.answers).empty_fields
        return []

    @property
    def takes_several(self) -> bool:
        return sum(choice.is_right for choice in self.exercise.choices) > 1

    @property
    def parts(self) -> list[tuple[Part, str | None]]:
        marks = self.draft.answers.get("marks", {})
        return [(part, marks.get(part.text)) for part in kinds.wall_to_sort(self.exercise)]

    @property
    def policies(self) -> QuerySet[SavedPolicy]:
        return SavedPolicy.objects.filter(owner=self.user)

    @cached_property
    def trials(self) -> list[Trial]:
        return list(Trial.objects.filter(owner=self.user).order_by("-created_at")[:RECENT_TRIALS])


def sheet_for(request: HttpRequest, exercise: Exercise) -> Sheet:
    """Takes up anything this person sent while their sign-in had expired."""
    user = learner(request)
    if user and (held := request.session.pop(_holding_key(str(user.id), exercise.id), None)):
        work.save(user, exercise.id, work.Edit(**held))
    return Sheet(exercise, user)


def hold(request: HttpRequest, author: str, exercise_id: str, edit: work.Edit) -> None:
    request.session[_holding_key(author, exercise_id)] = asdict(edit)


def _holding_key(author: str, exercise_id: str) -> str:
    return f"held.{author}.{exercise_id}"
