"""An experiment's page, and attaching it to a worksheet."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.catalogue.access import open_lessons
from course.classroom.access import SignedInRequest, signed_in
from course.exercises import work
from course.exercises.views.student import address_of
from course.experiments import evidence
from course.experiments.two_by_two import TwoByTwo
from course.lab.models import Trial
from course.markup.lesson import Exercise, Lesson
from course.scenarios.tasks.scenario import slug
from course.scenarios.tasks.task import Task
from course.site.downloads import text_download


@signed_in
def show(request: SignedInRequest, id: UUID) -> HttpResponse:
    result = _visible_result(request, id)
    is_own = result.trial.owner_id == request.user.id
    context = {"result": result, "worksheet": is_own and _worksheet(request, result)}
    name = "_live_result" if "HX-Request" in request.headers else "result"
    response = render(request, f"experiments/{name}.html", context | {"is_own": is_own})
    response["Vary"] = "HX-Request"
    return response


@signed_in
def download(request: SignedInRequest, id: UUID) -> HttpResponse:
    return task_download(_visible_result(request, id).task)


@require_POST
@signed_in
def attach(request: SignedInRequest, id: UUID) -> HttpResponse:
    result = _visible_result(request, id)
    if result.trial.owner != request.user or (found := _worksheet(request, result)) is None:
        raise Http404
    lesson, worksheet = found
    work.attach(result.trial, worksheet)
    messages.success(request, "Attached. Submit the worksheet to hand it in.")
    return redirect(f"{address_of(lesson, worksheet)}-submit")


def task_download(task: Task) -> HttpResponse:
    return text_download(f"{slug(task.title)}.yaml", task.to_yaml(), "application/yaml")


def _visible_result(request: SignedInRequest, id: UUID) -> TwoByTwo:
    trial = get_object_or_404(Trial, id=id)
    if not (trial.is_experiment and trial.is_visible_to(request.user)):
        raise Http404
    return TwoByTwo(trial)


def _worksheet(request: SignedInRequest, result: TwoByTwo) -> tuple[Lesson, Exercise] | None:
    """The worksheet that it can be attached to. None if it was run in another class."""
    if result.trial.cohort != request.user.cohort:
        return None
    preferred = result.saved.worksheet_id if result.saved else ""
    return evidence.worksheet_among(open_lessons(request).values(), preferred)
