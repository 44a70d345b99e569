"""A learner's own agent log: importing it, marking it, and trying policies on it."""

from dataclasses import replace
from pathlib import PurePath
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from course.classroom.access import SignedInRequest, signed_in
from course.cockpit import recent
from course.cockpit.instruments import Instruments
from course.cockpit.models import StoredTranscript, content_of
from course.jobs.queue import live_workers
from course.lab import imports
from course.lab.models import LogImport, SavedPolicy
from course.lib.errors import BadInputError
from course.lib.sandbox import CodeError
from course.site.code_views import runs_code
from course.site.form_fields import FileOrTextForm, cleaned
from course.wall.budget import BudgetError
from course.wall.diagnosis.report import Diagnosis
from course.wall.formats.documents import MAX_BYTES
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE
from course.wall.replay import Saving
from course.wall.transcript import Need, Transcript

EXAMPLES = (
    Policy(name="Mask results after 1 iteration", mask_after=1),
    Policy(name="Mask results after 5 iterations", mask_after=5),
    Policy(name="Keep only the last 3 iterations", keep_last=3),
)


@signed_in
def new(request: SignedInRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "lab/import.html")
    form = FileOrTextForm(request.POST, request.FILES)
    upload, pasted = cleaned(form)["file"], cleaned(form)["text"]
    title = PurePath(upload.name or "").stem[:100] if upload else "A pasted log"
    try:
        return redirect(imports.start_import(request.user, form.content(MAX_BYTES), title))
    except BadInputError as error:
        return render(request, "lab/import.html", {"error": error, "text": pasted}, status=422)


@signed_in
def progress(request: SignedInRequest, id: UUID) -> HttpResponse:
    log = get_object_or_404(LogImport.objects.defer("data"), id=id, owner=request.user)
    if not log.opens_at:
        return render(request, "lab/import_progress.html", {"log": log, "workers": live_workers()})
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(log.opens_at)
    return redirect(log.opens_at)


@runs_code
@signed_in
def mark(request: SignedInRequest, id: UUID) -> HttpResponse:
    stored = _own_log(request, id)
    parsed = recent.parsed(stored)
    transcript = parsed.transcript
    instruments = Instruments.at(transcript, request.GET.get("iteration"))
    if request.method == "POST":
        marked = _with_needs(transcript, instruments.number, request.POST.getlist("needed"))
        StoredTranscript.objects.filter(id=id).update(**content_of(marked))
        return redirect(request.get_full_path())
    policies = (*EXAMPLES, *(row.policy for row in SavedPolicy.objects.filter(owner=request.user)))
    diagnosis = parsed.diagnosis()
    context = {
        "stored": stored,
        "transcript": transcript,
        "instruments": instruments,
        "needed": {need.block for need in instruments.iteration.needs or ()},
        "savings": [(policy, *_saving_under(diagnosis, policy)) for policy in policies],
        "price": diagnosis.price or EXAMPLE_PRICE,
        "is_example_price": diagnosis.price is None,
        "is_marked": any(iteration.needs for iteration in transcript.iterations),
    }
    return render(request, "lab/mark.html", context)


@require_POST
@signed_in
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    _own_log(request, id).delete()
    recent.forget(id)
    return redirect("lab")


def _own_log(request: SignedInRequest, id: UUID) -> StoredTranscript:
    rows = StoredTranscript.objects.defer("data")
    return get_object_or_404(rows, id=id, owner=request.user, private=True)


def _with_needs(transcript: Transcript, number: int, ids: list[str]) -> Transcript:
    iterations = list(transcript.iterations)
    blocks = (placement.block for placement in iterations[number - 1].wall.placements)
    ticked = set(ids)
    needs = tuple(Need(block.label[:80], block.id) for block in blocks if block.id in ticked)
    iterations[number - 1] = replace(iterations[number - 1], needs=needs or None)
    return replace(transcript, iterations=tuple(iterations))


def _saving_under(diagnosis: Diagnosis, policy: Policy) -> tuple[Saving | None, str]:
    """The saving, or else why there is none."""
    try:
        return diagnosis.saving(policy), ""
    except BudgetError:
        return None, "Its budget is less than this log’s pinned blocks."
    except CodeError as error:
        return None, str(error)
