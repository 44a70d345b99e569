"""Saving and submitting. No path through here discards a learner's words unasked."""

from dataclasses import dataclass

from django.db import transaction

from course.classroom.models import User
from course.exercises.models import Draft, Submission
from course.exercises.worksheet import Answers
from course.markup.lesson import Lesson, Worksheet, html_of


@dataclass(frozen=True)
class Edit:
    answers: Answers
    based_on: int
    """The draft's revision when the page last heard from the server."""
    writer: str


def _locked_draft(owner: User, exercise_id: str) -> Draft:
    return Draft.objects.select_for_update().get_or_create(owner=owner, exercise_id=exercise_id)[0]


@transaction.atomic
def save(owner: User, exercise_id: str, edit: Edit) -> tuple[Draft, bool]:
    """The draft, and whether the edit is now its text. If not, it is kept as a rival version."""
    draft, answers = _locked_draft(owner, exercise_id), edit.answers.to_json()
    # A page whose last save went through unacknowledged is behind only itself.
    is_current = (
        edit.based_on == draft.revision or edit.writer == draft.writer or not draft.revision
    )
    accepted = is_current or answers == draft.answers
    if accepted:
        draft.rivals.pop(edit.writer, None)
        if answers != draft.answers:
            draft.answers, draft.writer, draft.revision = answers, edit.writer, draft.revision + 1
    else:
        draft.rivals[edit.writer] = answers
    draft.save()
    return draft, accepted


@transaction.atomic
def settle(owner: User, exercise_id: str, keep: str) -> None:
    """Keep the rival version of that writer, or with no writer the saved one."""
    draft = _locked_draft(owner, exercise_id)
    if keep in draft.rivals:
        draft.answers, draft.writer, draft.revision = draft.rivals[keep], "", draft.revision + 1
    draft.rivals = {}
    draft.save()


@transaction.atomic
def submit(owner: User, lesson: Lesson, worksheet: Worksheet) -> Submission:
    """Submitting the same answers twice, as a double click does, makes one version."""
    draft = _locked_draft(owner, worksheet.id)
    latest = Submission.objects.filter(owner=owner, exercise_id=worksheet.id).first()
    if latest and latest.answers == draft.answers:
        return latest
    return Submission.objects.create(
        owner=owner,
        exercise_id=worksheet.id,
        version=latest.version + 1 if latest else 1,
        answers=draft.answers,
        prompt={
            "kind": worksheet.template,
            "lesson": lesson.title,
            "title": worksheet.title,
            "html": html_of(worksheet.body),
            "points": worksheet.points,
            "rubric": worksheet.rubric,
        },
    )
