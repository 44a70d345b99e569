from django import template

from course.exercises.kinds import as_lines
from course.experiments.two_by_two import TwoByTwo
from course.lab.models import Trial
from course.wall.wire import Json

register = template.Library()


@register.filter
def two_by_two(trial: Trial) -> TwoByTwo:
    return TwoByTwo(trial)


@register.filter
def as_text(answers: Json) -> str:
    return "\n".join(as_lines(answers))
