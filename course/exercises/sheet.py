"""What a lesson's worksheet shows one person."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

from django.http import HttpRequest

from course.classroom.access import learner
from course.classroom.models import User
from course.exercises import work
from course.exercises.models import Draft, Submission
from course.exercises.worksheet import Answers
from course.markup.lesson import Worksheet

SPARE_ROWS = 3
"""Without JavaScript no row can be added, so each column comes with blank ones."""


@dataclass
class Sheet:
    worksheet: Worksheet
    user: User | None
    writer: str = field(default_factory=lambda: secrets.token_hex(8))

    @cached_property
    def draft(self) -> Draft:
        found = Draft.objects.filter(owner=self.user, exercise_id=self.worksheet.id).first()
        return found or Draft()

    @cached_property
    def answers(self) -> Answers:
        return Answers(**self.draft.answers)

    @property
    def intrinsic_rows(self) -> list[str]:
        return self.answers.intrinsic + [""] * SPARE_ROWS

    @property
    def extraneous_rows(self) -> list[str]:
        return self.answers.extraneous + [""] * SPARE_ROWS

    @cached_property
    def submissions(self) -> list[Submission]:
        return list(Submission.objects.filter(owner=self.user, exercise_id=self.worksheet.id))

    @property
    def left_empty(self) -> list[str]:
        return Answers(**self.submissions[0].answers).empty_fields


def sheet_for(request: HttpRequest, worksheet: Worksheet) -> Sheet:
    """Takes up anything this person sent while their sign-in had expired."""
    user = learner(request)
    if user and (held := request.session.pop(_holding_key(str(user.id), worksheet.id), None)):
        work.save(user, worksheet.id, work.Edit(**held | {"answers": Answers(**held["answers"])}))
    return Sheet(worksheet, user)


def hold(request: HttpRequest, author: str, exercise_id: str, edit: work.Edit) -> None:
    held = {"answers": edit.answers.to_json(), "based_on": edit.based_on, "writer": edit.writer}
    request.session[_holding_key(author, exercise_id)] = held


def _holding_key(author: str, exercise_id: str) -> str:
    return f"held.{author}.{exercise_id}"
