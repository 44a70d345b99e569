from django.db import Error
from django.db.models import Case, Q, QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from course.catalogue.access import open_lessons
from course.catalogue.cache import course
from course.classroom.access import learner
from course.classroom.models import User
from course.cockpit.comparison import Side, compare
from course.cockpit.picture import Picture
from course.cognition.models import Thought, Type
from course.exercises.models import Submission
from course.exercises.student_status import own_statuses
from course.jobs.queue import live_workers, unfinished_jobs
from course.markup.lesson import Exercise, Lab, Lesson
from course.reading.progress import by_outcome, progress_of
from course.talk.models import Talk

PAST_TALKS = 8
RECENT_THOUGHTS = 4


def home(request: HttpRequest) -> HttpResponse:
    user, lessons = learner(request), open_lessons(request)
    start = _starting_lesson(request)
    own = own_statuses(user, user.cohort) if user and user.cohort else {}
    exercises = (
        (lesson, own.get(e.id)) for lesson in lessons.values() for e in lesson.all(Exercise)
    )
    due = [(s.due_at, lesson, s) for lesson, s in exercises if s and s.due_at]
    for *_, status in due:
        if status.shows_grade:
            status.note_view()
    outside_classes = Submission.objects.filter(cohort=None).values("owner", "exercise_id")
    progress = progress_of(user, lessons.values())
    context = {
        "progress": progress,
        "outcomes": by_outcome(progress),
        "start": start,
        "picture": start and _opening_wall(start),
        "problems": course().problems,
        **(_talks_for(user) if user else {}),
        "thoughts": _recent_thoughts(user) if user and user.teaches else (),
        "due": sorted(due, key=lambda item: item[0]),
        "submitted": outside_classes.order_by().distinct().count,
    }
    return render(request, "home/home.html", context)


def _talks_for(user: User) -> dict[str, object]:
    """Those under way in their classes, and the latest that they gave or followed."""
    classes = [place.cohort for place in user.places]
    live = Talk.under_way().filter(Q(cohort__in=classes, is_rehearsal=False) | Q(presenter=user))
    own = Q(attendances__user=user) | Q(presenter=user) | Q(cohort__in=user.taught)
    past = Talk.objects.filter(own, is_rehearsal=False).distinct()
    return {"live_talks": live, "talks": past[:PAST_TALKS]}


def _recent_thoughts(user: User) -> QuerySet[Thought]:
    own = Thought.objects.filter(Q(cohort__in=user.taught) | Q(cohort=None), mark="")
    news = own.exclude(signature="audit:steady").select_related("cohort")
    patterns_first = Case(When(type=Type.PATTERN, then=0), default=1)
    return news.order_by(patterns_first, "-seen_at")[:RECENT_THOUGHTS]


def start_here(request: HttpRequest) -> HttpResponse:
    lesson = _starting_lesson(request)
    if lesson is None:
        raise Http404
    context = {
        "lesson": lesson,
        "conversation": lesson.conversations[lesson.start_here],
        "picture": _opening_wall(lesson),
        "lab": next((lab for lab in lesson.all(Lab) if lab.scenario.presets), None),
    }
    return render(request, "home/start.html", context)


def _opening_wall(lesson: Lesson) -> Picture | None:
    transcript = lesson.conversations[lesson.start_here].transcript
    return compare([Side("", transcript, "")])[0].picture


def _starting_lesson(request: HttpRequest) -> Lesson | None:
    lessons = open_lessons(request).values()
    return next((lesson for lesson in lessons if lesson.start_here in lesson.conversations), None)


def health(request: HttpRequest) -> HttpResponse:
    try:
        return JsonResponse(
            {"database": True, "workers": live_workers(), "jobs": unfinished_jobs()}
        )
    except Error:
        return JsonResponse({"database": False, "workers": None, "jobs": None}, status=503)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A form from before a sign-in or sign-out. What was written in it is handed back."""
    prose = (
        value
        for name, values in request.POST.lists()
        for value in values
        if "author" in request.POST
        and name not in ("csrfmiddlewaretoken", "writer", "continues", "cohort")
    )
    words = [value for value in dict.fromkeys(prose) if value.strip() and not value.isdecimal()]
    return render(request, "home/stale_form.html", {"words": words}, status=403)
