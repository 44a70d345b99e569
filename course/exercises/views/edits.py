"""Edits to the course that wait for a class's instructor."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from course.classroom.access import ClassRequest, class_instructor, class_staff
from course.exercises import edits
from course.exercises.forms import EditDecisionForm
from course.exercises.models import Fate
from course.exercises.prompts import fingerprint, successor_of
from course.exercises.student_status import class_columns
from course.exercises.views.staff import column_or_404
from course.lib.errors import BadInputError


@class_staff
def review(request: ClassRequest) -> HttpResponse:
    if request.method == "POST":
        return _decide(request, slug=request.cohort.slug)
    found = class_columns(request.cohort).values()
    context = {
        "to_rerun": [c for c in found if c.edit and c.unchecked],
        "edited": [
            (c, c.edit, fingerprint(c.edit), c.changes_under(c.edit))
            for c in found
            if c.edit and not c.unchecked
        ],
        "removed": [
            (
                c,
                sum(bool(s.versions) for s in c.statuses),
                successor_of(c.prompt),
                edits.targets_for(c),
            )
            for c in found
            if c.is_removed
        ],
    }
    return render(request, "exercises/edits.html", context)


@class_instructor
def _decide(request: ClassRequest) -> HttpResponse:
    form, cohort = EditDecisionForm(request.POST), request.cohort
    try:
        if not form.is_valid():
            raise BadInputError("Choose what to do with it.")
        chosen = form.cleaned_data
        column = column_or_404(request, chosen["exercise"])
        if chosen["do"] == "confirm":
            edits.confirm(column, chosen["edit"])
        elif chosen["do"] == "move":
            edits.move(cohort, column, chosen["target"])
        else:
            edits.keep_or_drop(
                cohort, column, Fate.KEPT if chosen["do"] == "keep" else Fate.DROPPED
            )
        messages.success(request, "Done. The gradebook now shows it.")
    except BadInputError as error:
        messages.error(request, str(error))
    return redirect("edits", cohort.slug)
