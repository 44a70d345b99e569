"""Saving and submitting. No path through here discards a learner's words unasked."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from course.classroom.models import Cohort, User
from course.exercises import challenges, kinds
from course.exercises.models import Draft, Submission
from course.lab.models import Trial
from course.markup.lesson import Exercise, Lesson
from course.wall.wire import Json


@dataclass(frozen=True)
class Edit:
    answers: Json
    based_on: int
    """The draft's revision when the page last heard from the server."""
    writer: str


def _locked_draft(owner: User, exercise_id: str) -> Draft:
    return Draft.objects.select_for_update().get_or_create(owner=owner, exercise_id=exercise_id)[0]


@transaction.atomic
def save(owner: User, exercise_id: str, edit: Edit) -> tuple[Draft, bool]:
    """The draft, and whether the edit is now its text. If not, it is kept as a rival version."""
    draft = _locked_draft(owner, exercise_id)
    # A page whose last save went through unacknowledged is behind only itself.
    is_current = (
        edit.based_on == draft.revision or edit.writer == draft.writer or not draft.revision
    )
    is_news = edit.answers != draft.answers
    if is_news and not is_current:
        draft.rivals[edit.writer] = edit.answers
    else:
        draft.rivals.pop(edit.writer, None)
    if is_news and is_current:
        draft.answers, draft.writer, draft.revision = edit.answers, edit.writer, draft.revision + 1
        draft.save()
    else:
        draft.save(update_fields=["rivals"])  # The text's time stands: a deadline may depend on it.
    return draft, is_current or not is_news


@transaction.atomic
def settle(owner: User, exercise_id: str, keep: str) -> None:
    """Keep the rival version of that writer, or with no writer the saved one."""
    draft = _locked_draft(owner, exercise_id)
    if keep in draft.rivals:
        draft.answers, draft.writer, draft.revision = draft.rivals[keep], "", draft.revision + 1
    draft.rivals = {}
    draft.save()


@transaction.atomic
def submit(
    owner: User,
    cohort: Cohort | None,
    lesson: Lesson,
    exercise: Exercise,
    *,
    collected: bool = False,
) -> Submission:
    """Submitting the same answers twice, as a double click does, makes one version."""
    draft = _locked_draft(owner, exercise.id)
    answers, prompt = draft.answers, kinds.prompt_of(lesson, exercise)
    if exercise.kind == "challenge":
        answers = challenges.with_rules(owner, answers)
    if exercise.kind == "sort":
        prompt["key"]["loads"] = kinds.sort_key(exercise)
    latest = Submission.objects.filter(owner=owner, exercise_id=exercise.id).first()
    if latest and (latest.answers, latest.cohort) == (answers, cohort):
        return latest
    version = latest.version + 1 if latest else 1
    if exercise.kind == "challenge":
        trial: Trial | None = challenges.check(owner, exercise, answers, version)
    else:
        trial = _evidence(owner, answers)
    return Submission.objects.create(
        owner=owner,
        cohort=cohort,
        exercise_id=exercise.id,
        version=version,
        prompt=prompt,
        answers=answers,
        trial=trial,
        drafted_at=draft.saved_at if collected else None,
    )


def _evidence(owner: User, answers: Json) -> Trial | None:
    try:
        return Trial.objects.filter(owner=owner, id=UUID(answers.get("evidence", ""))).first()
    except ValueError:
        return None
