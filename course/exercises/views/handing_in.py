"""Choosing the exercise to hand in a run of one's own agent with."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from course.catalogue.access import activity_or_404, open_lessons
from course.classroom.access import SignedInRequest, signed_in
from course.endpoint.models import AgentRun
from course.exercises import work
from course.exercises.kinds import KINDS
from course.exercises.views.student import address_of
from course.markup.lesson import Exercise, Lesson
from course.site.form_fields import TextField, cleaned


class ExerciseChoiceForm(forms.Form):
    exercise = TextField()


@signed_in
def hand_in_run(request: SignedInRequest, id: UUID) -> HttpResponse:
    run = get_object_or_404(AgentRun, pk=id, owner=request.user)
    if request.method == "POST" and run.cohort == request.user.cohort:
        chosen = cleaned(ExerciseChoiceForm(request.POST))["exercise"]
        lesson, exercise = activity_or_404(request, Exercise, chosen)
        if exercise not in _taking_evidence(lesson):
            raise Http404
        work.attach(run, exercise)
        messages.success(request, "Attached. Submit your answer to hand it in.")
        return redirect(f"{address_of(lesson, exercise)}-submit")
    lessons = [
        (at, found) for at in open_lessons(request).values() if (found := _taking_evidence(at))
    ]
    return render(request, "exercises/hand_in_run.html", {"run": run, "lessons": lessons})


def _taking_evidence(lesson: Lesson) -> list[Exercise]:
    return [exercise for exercise in lesson.all(Exercise) if KINDS[exercise.kind].takes_evidence]
