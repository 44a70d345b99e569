"""A class's exercises, as its staff see them."""

from collections import Counter

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.catalogue.access import activity_or_404
from course.classroom.access import ClassRequest, class_instructor, class_staff
from course.classroom.clock import moment
from course.downloads import csv_download
from course.errors import BadInputError
from course.exercises import gradebook, work
from course.exercises.grading import Pile, most_missorted
from course.exercises.models import Assignment
from course.exercises.standing import Standing, standings
from course.fields import typed_number
from course.markup.lesson import Exercise


@class_staff
def overview(request: ClassRequest) -> HttpResponse:
    students = list(request.cohort.students)
    columns = [column for column in standings(request.cohort, students).values() if column]
    context = {
        "students": students,
        "exercises": [(column[0], _counts(column)) for column in columns],
        "stalled": [s for column in columns for s in column if s.status == "stalled"],
        "missorted": [line for column in columns for line in most_missorted(column)],
    }
    return render(request, "exercises/overview.html", context)


def _counts(column: list[Standing]) -> Counter[str]:
    counts = Counter(standing.status.replace(" ", "_") for standing in column)
    counts["waiting"] = counts["submitted"] + counts["resubmitted"]
    counts["flagged"] = sum(bool(standing.grade and standing.grade.flagged) for standing in column)
    return counts


def column_or_404(request: ClassRequest, exercise_id: str) -> list[Standing]:
    columns = standings(request.cohort, list(request.cohort.students), exercise_id)
    if column := columns.get(exercise_id):
        return column
    raise Http404


def assignment_for(request: ClassRequest, exercise_id: str) -> Assignment:
    return Assignment.objects.get_or_create(cohort=request.cohort, exercise_id=exercise_id)[0]


@class_staff
def queue(request: ClassRequest, exercise_id: str) -> HttpResponse:
    column = column_or_404(request, exercise_id)
    first = column[0]
    pile = Pile.asked_for(request.GET, request.cohort, request.user, len(first.prompt["rubric"]))
    shown = [standing for standing in column if pile.holds(standing)]
    if not first.assignment.hides_names:
        shown.sort(key=lambda standing: str(standing.member).casefold())
    context = {
        "prompt": first.prompt,
        "assignment": first.assignment,
        "standings": shown,
        "waiting": len(pile.waiting(column)),
        "first": pile.after(column, None),
        "collectable": len(_collectable(column)),
        "students": sorted((s.member for s in column if s.member.user), key=str),
    }
    return render(request, "exercises/queue.html", context)


@require_POST
@class_instructor
def arrange(request: ClassRequest, exercise_id: str) -> HttpResponse:
    column_or_404(request, exercise_id)
    assignment, post = assignment_for(request, exercise_id), request.POST
    try:
        due_at = moment(post.get("due_at", ""), request.cohort.time_zone)
    except BadInputError as error:
        messages.error(request, str(error))
        return redirect("queue", request.cohort.slug, exercise_id)
    if "release" in post:
        assignment.released = post["release"] == "yes"
    elif "student" in post:
        place = typed_number(post["student"])
        student = get_object_or_404(request.cohort.students.exclude(user=None), id=place).user
        assignment.extensions.filter(student=student).delete()
        if due_at and student:
            assignment.extensions.create(student=student, due_at=due_at)
    else:
        assignment.due_at, assignment.hides_names = due_at, "hides_names" in post
    assignment.save()
    messages.success(request, "Saved.")
    return redirect("queue", request.cohort.slug, exercise_id)


@require_POST
@class_staff
def collect(request: ClassRequest, exercise_id: str) -> HttpResponse:
    lesson, exercise = activity_or_404(request, Exercise, exercise_id)
    collected = 0
    for standing in _collectable(column_or_404(request, exercise_id)):
        assert standing.member.user is not None
        try:
            work.submit(standing.member.user, request.cohort, lesson, exercise, collected=True)
            collected += 1
        except BadInputError as error:
            messages.error(request, f"The draft of {standing.member} was left: {error}")
    messages.success(request, f"{collected} collected.")
    return redirect("queue", request.cohort.slug, exercise_id)


def _collectable(column: list[Standing]) -> list[Standing]:
    return [s for s in column if s.draft and s.is_overdue and not s.submission]


@class_staff
def show_gradebook(request: ClassRequest) -> HttpResponse:
    book = gradebook.Gradebook.of(request.cohort)
    return render(request, "exercises/gradebook.html", {"book": book})


@class_instructor
def export_gradebook(request: ClassRequest, form: str) -> HttpResponse:
    if form not in gradebook.FORMS:
        raise Http404
    rows = gradebook.FORMS[form](gradebook.Gradebook.of(request.cohort))
    return csv_download(f"{request.cohort.slug}-{form}.csv", rows, for_excel=form == "plain")
