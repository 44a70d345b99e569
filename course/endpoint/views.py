"""The page where a person makes keys, copies a snippet, and finds their agent's runs."""

from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from course.classroom.access import SignedInRequest, own_work, signed_in
from course.cockpit.models import StoredTranscript
from course.endpoint import keys, offer
from course.endpoint.models import AgentRun, Key, runs_topic
from course.endpoint.snippets import snippets
from course.lib.errors import BadInputError
from course.metering import ledger
from course.metering.allowed import allowance, models_for, why_no_model

RUNS_ON_A_PAGE = 20


class KeyForm(forms.Form):
    name = forms.CharField(label="What it is for (optional)", max_length=60, required=False)


@signed_in
def page(request: SignedInRequest) -> HttpResponse:
    return _page(request, KeyForm())


@never_cache
@signed_in
def make_key(request: SignedInRequest) -> HttpResponse:
    """The key is in this one response. A redirect would have to store it somewhere."""
    if request.method != "POST":
        return redirect("agent")
    form = KeyForm(request.POST)
    if form.is_valid():
        try:
            return _page(request, KeyForm(), keys.issue(request.user, form.cleaned_data["name"]))
        except BadInputError as error:
            form.add_error(None, str(error))
    return _page(request, form)


@require_POST
@signed_in
def revoke_key(request: SignedInRequest, id: int) -> HttpResponse:
    key = get_object_or_404(Key, id=id, owner=request.user)
    key.delete()
    messages.success(request, f"The key that ends in {key.ending} no longer works.")
    return redirect("agent")


@signed_in
def run_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "endpoint/_runs.html", _runs(request))


@require_POST
@signed_in
def delete_run(request: SignedInRequest, id: UUID) -> HttpResponse:
    run = get_object_or_404(AgentRun, pk=id, owner=request.user)
    if StoredTranscript.objects.filter(id=run.id, withheld=True).only("id").delete()[0]:
        messages.success(request, "The run is deleted.")
    else:
        messages.error(request, "This run is handed in, so it stays with its submission.")
    return redirect("agent")


def _page(request: SignedInRequest, form: KeyForm, secret: str = "") -> HttpResponse:
    user = request.user
    base_url = f"{settings.PUBLIC_URL}/v1" if settings.PUBLIC_URL else None
    base_url = base_url or request.build_absolute_uri("/v1")
    ready = [model for model in models_for(user) if model.is_present]
    context = {
        "form": form,
        "secret": secret,
        "keys": Key.objects.filter(owner=user).order_by("-created_at"),
        "base_url": base_url,
        "models": [(offer.name_of(model), bool(model.file)) for model in ready],
        "no_model": "" if ready else why_no_model(user),
        "snippets": snippets(base_url),
        "spent": ledger.spent(ledger.counted().filter(user=user)),
        "allowance": allowance(),
    }
    return render(request, "endpoint/page.html", context | _runs(request))


def _runs(request: SignedInRequest) -> dict[str, object]:
    own = AgentRun.objects.filter(own_work(request.user)).order_by("-called_at")
    runs = Paginator(own, RUNS_ON_A_PAGE).get_page(request.GET.get("page"))
    return {"runs": runs, "topic": runs_topic(request.user)}
