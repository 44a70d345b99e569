from django import template

from course.talk.polls import as_asked

LONGEST_CUT_LINE = 110

register = template.Library()
register.filter(as_asked)


@register.filter
def is_long(line: str) -> bool:
    """On a slide, a long line of a sort wraps where a shorter one is cut."""
    return len(line) > LONGEST_CUT_LINE
