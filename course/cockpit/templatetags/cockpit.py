from django import template

from course.cockpit.comparison import evidence_of
from course.cockpit.sides import recorded_runs, scripted_pair
from course.lib.wording import dollars

register = template.Library()
register.filter(dollars)
register.filter(evidence_of)
register.filter(recorded_runs)
register.filter(scripted_pair)


@register.filter
def call_parts(call: str) -> tuple[str, str]:
    name, bracket, arguments = call.partition("(")
    return name, bracket + arguments


@register.filter
def is_after(step: int, present: int) -> bool:
    return step > present


@register.filter
def px(length: float) -> str:
    return f"{length:.1f}".removesuffix(".0")


@register.filter
def percent(part: float, whole: float = 1) -> str:
    return f"{part / whole:.0%}" if whole else "0%"
