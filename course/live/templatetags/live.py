from django import template
from django.utils.html import format_html

from course.live.topics import ticket

register = template.Library()


@register.simple_tag
def watch(topic: str) -> str:
    """While this is on the page, a change refreshes the enclosing `hx-trigger="live"` element."""
    return format_html('<span hidden data-ticket="{}"></span>', ticket(topic))
