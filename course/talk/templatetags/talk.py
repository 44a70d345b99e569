from django import template

from course.talk.polls import options_of
from course.talk.worksheets import has_an_audience

LONGEST_CUT_LINE = 110

register = template.Library()
register.filter(options_of)
register.filter(has_an_audience)


@register.filter
def is_long(line: str) -> bool:
    """On a slide, a long line of a sort wraps where a shorter one is cut."""
    return len(line) > LONGEST_CUT_LINE


@register.filter
def count_for(counts: dict[str, int], key: str) -> int:
    return counts.get(key, 0)
