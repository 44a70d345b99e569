"""Bringing a log: the form, the wait for a worker, and the list of a log's conversations."""

from pathlib import PurePath
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from course.classroom.access import SignedInRequest, signed_in
from course.jobs.queue import live_workers
from course.lab import imports
from course.lab.models import LogImport
from course.lib.errors import BadInputError
from course.lib.textfiles import MEGABYTE
from course.site.form_fields import FileOrTextForm, cleaned
from course.wall.formats.documents import MAX_BYTES

CONVERSATIONS_ON_A_PAGE = 100
LIMITS = {"upload_mb": imports.MAX_UPLOAD // MEGABYTE, "unpacked_mb": MAX_BYTES // MEGABYTE}


@signed_in
def new(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "lab/import.html", LIMITS)
    form = FileOrTextForm(request.POST, request.FILES)
    upload, pasted = cleaned(form)["file"], cleaned(form)["text"]
    title = PurePath(upload.name or "").stem[:100] if upload else "A pasted log"
    try:
        return redirect(imports.start_import(request.user, form.content(imports.MAX_UPLOAD), title))
    except BadInputError as error:
        context = {"error": error, "text": pasted, **LIMITS}
        return render(request, "lab/import.html", context, status=422)


@signed_in
def show(request: SignedInRequest, id: UUID) -> HttpResponse:
    log = _own(request, id)
    if not log.opens_at:
        return render(request, "lab/import_progress.html", {"log": log, "workers": live_workers()})
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(log.opens_at)
    if log.opens_at != log.get_absolute_url():
        return redirect(log.opens_at)
    is_by_size = request.GET.get("order") == "tokens"
    rows = log.conversations.order_by("-tokens_read" if is_by_size else "id", "id")
    listed = rows.values("stored_id", "stored__title", "model_calls", "tokens_read")
    page = Paginator(listed, CONVERSATIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    context = {"log": log, "page": page, "is_by_size": is_by_size}
    return render(request, "lab/import_conversations.html", context)


@require_POST
@signed_in
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    imports.delete(_own(request, id))
    return redirect("lab")


def _own(request: SignedInRequest, id: UUID) -> LogImport:
    return get_object_or_404(LogImport.objects.defer("data"), id=id, owner=request.user)
