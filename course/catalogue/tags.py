from collections.abc import Iterable

from django import template
from django.utils.safestring import mark_safe

from course.markup.lesson import Passage, html_of

register = template.Library()


@register.filter
def html(content: Passage | Iterable[Passage]) -> str:
    """Passages are sanitised when they are compiled."""
    return mark_safe(content.html if isinstance(content, Passage) else html_of(content))
