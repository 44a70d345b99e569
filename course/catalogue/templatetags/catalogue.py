from collections.abc import Iterable

from django import template
from django.utils.safestring import mark_safe

from course.catalogue.cache import course
from course.catalogue.live_reload import PREFIX
from course.live.topics import ticket
from course.markup.lesson import Lesson, Passage, html_of
from course.markup.source import Problem

register = template.Library()


@register.filter
def html(content: Passage | Iterable[Passage]) -> str:
    """Mark passages as safe HTML. They were sanitised when they were compiled."""
    return mark_safe(content.html if isinstance(content, Passage) else html_of(content))


@register.filter
def problems_in(lesson: Lesson) -> list[Problem]:
    return course().problems_in(lesson)


@register.inclusion_tag("catalogue/_edition.html")
def follow_edits(lesson: Lesson) -> dict[str, str | None]:
    edition = course().editions.get(lesson.slug)
    return {"ticket": ticket(f"{PREFIX}.{lesson.slug}"), "edition": edition}
