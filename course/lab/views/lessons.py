"""The lab inside a lesson."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from course.agent import loop
from course.catalogue.access import activity_or_404
from course.classroom.access import SignedInRequest, learner, signed_in
from course.lab import runs
from course.lab.forms import SideBySideForm
from course.lab.panel import Panel, Visitor
from course.lib.errors import BadInputError
from course.markup.lesson import Lab, Lesson


def panel(request: HttpRequest, lab_id: str) -> HttpResponse:
    lesson, lab = activity_or_404(request, Lab, lab_id)
    return _show(request, lesson, Panel(lab, Visitor(learner(request))))


@require_POST
@signed_in
def start(request: SignedInRequest, lab_id: str) -> HttpResponse:
    lesson, lab = activity_or_404(request, Lab, lab_id)
    form = SideBySideForm(request.user, lab, request.POST)
    if form.is_valid():
        earlier = Panel(lab, Visitor(request.user)).status
        try:
            trial = runs.launch(request.user, list(map(loop.start, form.setups())), lab_id=lab.id)
        except BadInputError as error:
            form.add_error(None, str(error))
        else:
            if earlier and earlier.trial != trial:
                runs.cancel(earlier.trial)  # Out of sight, it would only hold up the queue.
    return _show(request, lesson, Panel(lab, Visitor(request.user), form if form.errors else None))


def _show(request: HttpRequest, lesson: Lesson, shown: Panel) -> HttpResponse:
    if "HX-Request" in request.headers:
        return render(request, "lab/_panel.html", {"lesson": lesson, "panel": shown})
    for errors in shown.rejected.errors.values() if shown.rejected else ():
        messages.error(request, str(errors[0]))
    return redirect(f"{reverse('lesson', args=[lesson.slug])}#{shown.lab.id}")
