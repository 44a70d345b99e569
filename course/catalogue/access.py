"""Which lessons a person may open."""

from collections.abc import Iterable
from datetime import datetime
from typing import TypeVar

from django.db.models import DateTimeField, F, Q, QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone

from course.catalogue.cache import course
from course.catalogue.models import Release
from course.classroom.access import learner
from course.classroom.models import Cohort
from course.classroom.reader import NO_CLASS, reader_class
from course.markup.lesson import Exercise, Lab, Lesson
from course.site.batch import Parameter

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
    holds = _holds(timezone.now())
    return lessons_without(holds.filter(cohort=cohort) if cohort else holds)


def holds_query() -> QuerySet[Release]:
    """The part of a batch that finds what `lessons_open_to` would close to the reader."""
    holds = _holds(Parameter("now", DateTimeField())).alias(reader_class=reader_class())
    return holds.filter(Q(cohort=F("reader_class")) | Q(reader_class=NO_CLASS))


def _holds(now: datetime | Parameter) -> QuerySet[Release]:
    return Release.objects.filter(Q(hidden=True) | Q(opens_at__gt=now)).only("lesson_slug")


def lessons_without(holds: Iterable[Release]) -> dict[str, Lesson]:
    closed = {release.lesson_slug for release in holds}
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
    """Find an exercise or lab by id alone, so that an open page survives its lesson's renaming."""
    for lesson in open_lessons(request).values():
        for activity in lesson.all(kind):
            if activity.id == id:
                return lesson, activity
    raise Http404
