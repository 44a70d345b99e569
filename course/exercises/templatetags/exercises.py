from django import template

from course.exercises.kinds import KINDS, as_lines
from course.exercises.models import Submission
from course.exercises.scoring import levels_for
from course.exercises.status import ExerciseStatus
from course.wall.wire import Json

register = template.Library()
register.filter(as_lines)


@register.filter
def marked_criteria(status: ExerciseStatus) -> list[tuple[Json, int | None]]:
    grade, rubric = status.feedback, status.prompt["rubric"]
    return list(zip(rubric, levels_for(rubric, grade.marks), strict=True)) if grade else []


@register.filter
def value_at(mapping: Json, key: str) -> object:
    return mapping.get(key)


@register.filter
def kind_of(submission: Submission, attribute: str) -> object:
    return getattr(KINDS[submission.kind], attribute)


@register.filter
def share_right(submission: Submission, prompt: Json) -> float | None:
    return KINDS[submission.kind].share_right(prompt, submission)
