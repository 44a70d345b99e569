from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.classroom.access import SignedInRequest, signed_in
from course.lib.errors import BadInputError
from course.why import probes
from course.why.forms import LogForkForm, SearchForm
from course.why.models import Probe
from course.why.results import ForkResult, SearchResult, turns_of
from course.why.sources import cockpit_url, source_or_404


@signed_in
def new_search(request: SignedInRequest, id: str, number: int) -> HttpResponse:
    source = source_or_404(request, id)
    try:
        form = SearchForm(request.user, source, number, request.POST or None)
    except BadInputError as error:
        return _back_to_cockpit(request, id, number, error)
    return _started_or_shown(request, form, "why/new_search.html", form.is_valid())


@signed_in
def new_fork(request: SignedInRequest, id: str, number: int) -> HttpResponse:
    source = source_or_404(request, id)
    if source.run or (source.stored and source.stored.owner_id is None):
        return redirect("fork", id, number)
    try:
        form = LogForkForm(request.user, source, number, request.POST or None)
    except BadInputError as error:
        return _back_to_cockpit(request, id, number, error)
    is_ready = form.is_valid() and form.is_sending
    return _started_or_shown(request, form, "why/new_fork.html", is_ready)


@signed_in
def edit_again(request: SignedInRequest, id: UUID) -> HttpResponse:
    probe = _own(request, id)
    if probe.kind != Probe.Kind.FORK:
        raise Http404
    source = source_or_404(request, probe.source)
    data = LogForkForm.data_for(ForkResult(probe, source).edits)
    form = LogForkForm(request.user, source, probe.number, data)
    form.is_valid()
    return _started_or_shown(request, form, "why/new_fork.html", is_ready=False)


@signed_in
def show(request: SignedInRequest, id: UUID) -> HttpResponse:
    probe = _own(request, id)
    if probe.kind == Probe.Kind.SEARCH:
        return render(request, "why/search.html", {"probe": probe, "result": SearchResult(probe)})
    result = ForkResult(probe, source_or_404(request, probe.source))
    return render(request, "why/fork.html", {"probe": probe, "result": result})


@require_POST
@signed_in
def stop(request: SignedInRequest, id: UUID) -> HttpResponse:
    probes.stop(probe := _own(request, id))
    return redirect(probe)


@require_POST
@signed_in
def resume(request: SignedInRequest, id: UUID) -> HttpResponse:
    try:
        probes.resume(probe := _own(request, id))
    except BadInputError as error:
        messages.error(request, str(error))
    return redirect(probe)


@require_POST
@signed_in
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    probes.stop(probe := _own(request, id))
    probe.delete()
    return redirect(cockpit_url(probe.source, probe.number))


def _own(request: SignedInRequest, id: UUID) -> Probe:
    return get_object_or_404(Probe, id=id, owner=request.user)


def _started_or_shown(
    request: SignedInRequest, form: SearchForm | LogForkForm, template: str, is_ready: bool
) -> HttpResponse:
    if is_ready:
        try:
            return redirect(form.start())
        except BadInputError as error:
            form.add_error(None, str(error))
    back = cockpit_url(form.source.id, form.number)
    context = {"form": form, "turns": turns_of(form.decision), "cockpit_url": back}
    return render(request, template, context)


def _back_to_cockpit(
    request: SignedInRequest, id: str, number: int, error: BadInputError
) -> HttpResponse:
    messages.error(request, str(error))
    return redirect(cockpit_url(id, number))
