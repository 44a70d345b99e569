"""The lab's first page, and fetching the model."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from course.classroom.access import SignedInRequest, learner, signed_in
from course.cockpit.models import StoredTranscript
from course.lab import listing, pulling
from course.lab.models import LogImport, SavedPolicy
from course.metering import ledger
from course.metering.offer import allowance
from course.scenarios import scenarios
from course.scenarios.recordings import recordings


def front(request: HttpRequest) -> HttpResponse:
    user = learner(request)
    imports = StoredTranscript.objects.filter(owner=user, private=True).defer("data")
    context = {
        "scenarios": scenarios().values(),
        "recordings": recordings().values(),
        "absent": user and pulling.absent_model(user),
        "trials": listing.latest(user),
        "policies": SavedPolicy.objects.filter(owner=user),
        "imports": imports.order_by("-created_at"),
        "importing": LogImport.objects.filter(owner=user, opens_at="").defer("data"),
        "spent": user and ledger.spent(ledger.counted().filter(user=user)),
        "allowance": allowance,
    }
    return render(request, "lab/front.html", context)


@signed_in
def model_state(request: SignedInRequest) -> HttpResponse:
    return render(request, "lab/_download.html", {"absent": pulling.absent_model(request.user)})


@require_POST
@signed_in
def pull(request: SignedInRequest) -> HttpResponse:
    if (absent := pulling.absent_model(request.user)) and absent.model.weights:
        pulling.request_pull(absent.model.name)
    if "HX-Request" in request.headers:
        return HttpResponse(status=204, headers={"HX-Trigger": "live"})
    return redirect("lab")
