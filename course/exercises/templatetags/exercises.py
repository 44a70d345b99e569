from collections.abc import Iterable, Sequence

from django import template
from django.template.defaultfilters import floatformat
from django.utils.html import format_html, format_html_join

from course.classroom.models import Member
from course.exercises.kinds import KINDS, as_lines
from course.exercises.models import Submission
from course.exercises.scoring import LEVELS, levels_for
from course.exercises.status import ExerciseStatus
from course.exercises.student_status import Column
from course.wall.wire import Json

NAMES_SHOWN = 5

register = template.Library()
register.filter(as_lines)


@register.filter
def feedback_heading(status: ExerciseStatus) -> str:
    score, points = floatformat(status.score, -2), status.prompt["points"]
    parts = [f"{score} of {floatformat(points, -2)} points" if points else "Feedback"]
    if status.scored and status.scored != status.submission:
        parts.append(f"for version {status.scored.version}")
    if status.feedback and status.feedback.is_own:
        parts.append("by your own marks")
    return ", ".join(parts)


@register.filter
def marked_criteria(status: ExerciseStatus) -> list[tuple[str, str]]:
    """The text of each criterion that has a mark, with that mark in words."""
    grade, rubric = status.feedback, status.prompt["rubric"]
    marked = zip(rubric, levels_for(rubric, grade.marks if grade else {}), strict=True)
    return [(criterion["text"], LEVELS[level]) for criterion, level in marked if level is not None]


@register.filter
def edited_titles(columns: Iterable[Column]) -> str:
    kept = "“{}”"
    removed = "“{}” (its work is stranded under the old id <code>{}</code>)"
    titles = (
        format_html(removed if c.is_removed else kept, c.prompt["title"], c.id) for c in columns
    )
    return format_html_join(", ", "{}", zip(titles))


@register.filter
def some_names(members: Sequence[Member]) -> str:
    """The names of the first few members, with an ellipsis if there are more."""
    names = [str(member) for member in members[:NAMES_SHOWN]]
    return ", ".join([*names, "…"] if len(members) > NAMES_SHOWN else names)


@register.filter
def value_at(mapping: Json, key: str) -> object:
    return mapping.get(key)


@register.filter
def kind_of(submission: Submission, attribute: str) -> object:
    return getattr(KINDS[submission.kind], attribute)


@register.filter
def share_right(submission: Submission, prompt: Json) -> float | None:
    return KINDS[submission.kind].share_right(prompt, submission)


@register.filter
def check_summary(submission: Submission, prompt: Json) -> str:
    return KINDS[submission.kind].check_summary(prompt, submission)
