from django import template

from course.cockpit.comparison import evidence_of
from course.cockpit.sides import recorded_runs, scripted_pair

register = template.Library()
register.filter(evidence_of)
register.filter(recorded_runs)
register.filter(scripted_pair)


@register.filter
def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if amount == 0:
        return "$0"
    if amount < 0.0001:
        return "under $0.0001"
    return f"${amount:,.2f}" if amount >= 0.1 else f"${amount:.4f}"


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
