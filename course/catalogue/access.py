"""Which lessons a person may open."""

from datetime import datetime
from typing import TypeVar

from django.db.models import Q
from django.http import Http404, HttpRequest
from django.utils import timezone

from course.catalogue.cache import course
from course.catalogue.models import Release
from course.classroom.access import learner
from course.classroom.models import Cohort
from course.markup.lesson import Exercise, Lab, Lesson

Activity = TypeVar("Activity", Lab, Exercise)


class NotOpenError(Http404):
    """The lesson exists, and is held back from this person."""

    def __init__(self, opens_at: datetime | None) -> None:
        self.opens_at = opens_at


def open_lessons(request: HttpRequest) -> dict[str, Lesson]:
    user = learner(request)
    if user and user.teaches:
        return course().lessons
    return lessons_open_to(user.cohort if user else None)


def lessons_open_to(cohort: Cohort | None) -> dict[str, Lesson]:
    """Outside a class, what any class withholds is closed, or signing out would open it."""
    held = Release.objects.filter(Q(hidden=True) | Q(opens_at__gt=timezone.now()))
    if cohort:
        held = held.filter(cohort=cohort)
    closed = set(held.values_list("lesson_slug", flat=True))
    return {slug: lesson for slug, lesson in course().lessons.items() if slug not in closed}


def lesson_or_404(request: HttpRequest, slug: str) -> Lesson:
    if lesson := open_lessons(request).get(slug):
        return lesson
    raise why_not_shown(request, slug)


def why_not_shown(request: HttpRequest, slug: str) -> Http404:
    if slug not in course().lessons:
        return Http404()
    user = learner(request)
    dated = Release.objects.filter(
        lesson_slug=slug, cohort=user.cohort if user else None, hidden=False
    )
    return NotOpenError(dated.values_list("opens_at", flat=True).first())


def activity_or_404(request: HttpRequest, kind: type[Activity], id: str) -> tuple[Lesson, Activity]:
    """By id alone, so that an open page still works after its lesson is renamed."""
    for lesson in open_lessons(request).values():
        for activity in lesson.all(kind):
            if activity.id == id:
                return lesson, activity
    raise Http404
