from django import template

from course.exercises.kinds import as_lines
from course.exercises.scoring import levels_for
from course.exercises.standing import Standing
from course.wall.wire import Json

register = template.Library()
register.filter(as_lines)


@register.filter
def marked_criteria(standing: Standing) -> list[tuple[Json, int | None]]:
    grade, rubric = standing.last_grade, standing.prompt["rubric"]
    return list(zip(rubric, levels_for(rubric, grade.marks), strict=True)) if grade else []


@register.filter
def value_at(mapping: Json, key: str) -> object:
    return mapping.get(key)
