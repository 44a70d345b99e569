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
from course.home.staff_agenda import class_agendas
from course.home.student_agenda import agenda_of
from course.jobs.queue import live_workers, unfinished_jobs
from course.markup.lesson import Lab, Lesson
from course.reading.progress import by_outcome, progress_of
from course.talk.models import Talk

PAST_TALKS = 8
RECENT_THOUGHTS = 4


def home(request: HttpRequest) -> HttpResponse:
    """The Cockpit. It opens with a visitor's welcome, a student's agenda, or staff's classes."""
    user, start = learner(request), _starting_lesson(request)
    progress = progress_of(user, open_lessons(request).values())
    context: dict[str, object] = {
        "progress": progress,
        "outcomes": by_outcome(progress),
        "start": start,
        "problems": course().problems,
    }
    if user is None:
        context["picture"] = start and _opening_wall(start)
        return render(request, "home/home.html", context)
    context |= _talks_for(user)
    if user.teaches:
        context |= _staff_context(user)
    # An owner with no class may be learning alone on their own laptop.
    if user.cohort or not user.taught:
        context["agenda"] = agenda_of(user, progress)
    return render(request, "home/home.html", context)


def _staff_context(user: User) -> dict[str, object]:
    outside_classes = Submission.objects.filter(cohort=None).values("owner", "exercise_id")
    return {
        "class_agendas": class_agendas(user),
        "thoughts": _recent_thoughts(user),
        "submitted": outside_classes.order_by().distinct().count,
    }


def _talks_for(user: User) -> dict[str, object]:
    """The talks under way in this person's classes, and the latest that they gave or followed."""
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
    """Refuse a form that failed the CSRF check, and show any answers in it so none is lost."""
    prose = (
        value
        for name, values in request.POST.lists()
        for value in values
        if "author" in request.POST
        and name not in ("csrfmiddlewaretoken", "writer", "continues", "cohort")
    )
    words = [value for value in dict.fromkeys(prose) if value.strip() and not value.isdecimal()]
    return render(request, "home/stale_form.html", {"words": words}, status=403)
