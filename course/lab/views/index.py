"""The Lab page, and downloading the embedded model."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_POST

from course.classroom.access import SignedInRequest, learner, signed_in
from course.lab import imports, listing, model_download
from course.lab.models import SavedPolicy
from course.metering import ledger
from course.metering.allowed import allowance
from course.scenarios import scenarios
from course.scenarios.recordings import recordings
from course.scenarios.tasks.examples import examples


def index(request: HttpRequest) -> HttpResponse:
    user = learner(request)
    context = {
        "scenarios": scenarios().values(),
        "recordings": recordings().values(),
        "absent": user and model_download.missing_model(user),
        "trials": listing.latest(user),
        "tasks": import_string(settings.OWN_TASKS)(user) if user else [],
        "examples": examples(),
        "policies": SavedPolicy.objects.filter(owner=user),
        **imports.logs_of(user),
        "spent": user and ledger.spent(ledger.counted().filter(user=user)),
        "allowance": allowance,
    }
    return render(request, "lab/index.html", context)


@signed_in
def model_state(request: SignedInRequest) -> HttpResponse:
    return render(
        request, "lab/_download.html", {"absent": model_download.missing_model(request.user)}
    )


@require_POST
@signed_in
def download_model(request: SignedInRequest) -> HttpResponse:
    if (absent := model_download.missing_model(request.user)) and absent.model.weights:
        model_download.request_download(absent.model.name)
    if "HX-Request" in request.headers:
        return HttpResponse(status=204, headers={"HX-Trigger": "live"})
    return redirect("lab")
