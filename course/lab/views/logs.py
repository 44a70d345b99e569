"""A learner's own agent log: marking it, and trying policies on it."""

from dataclasses import replace
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.classroom.access import SignedInRequest, signed_in
from course.cockpit import recent
from course.cockpit.instruments import Instruments
from course.cockpit.models import StoredTranscript, content_of
from course.lab.models import SavedPolicy
from course.lib.sandbox import CodeError
from course.site.code_views import runs_code
from course.wall.budget import BudgetError
from course.wall.diagnosis.report import Diagnosis
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE
from course.wall.replay import Saving
from course.wall.transcript import Need, Transcript

EXAMPLES = (
    Policy(name="Mask results after 1 iteration", mask_after=1),
    Policy(name="Mask results after 5 iterations", mask_after=5),
    Policy(name="Keep only the last 3 iterations", keep_last=3),
)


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
