"""Building a policy, with its walls in view."""

from dataclasses import replace
from itertools import count

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.agent import loop
from course.agent.policy_check import warnings_for
from course.agent.state import Arm, Setup
from course.agent.walkthrough import hardest_step, walk_through
from course.classroom.access import SignedInRequest, learner, signed_in
from course.classroom.models import User
from course.cockpit.instruments import Instruments
from course.lab import runs
from course.lab.forms import policies_for
from course.lab.models import SavedPolicy
from course.lab.policy_form import PolicyForm
from course.lab.views.scenario_choice import scenario_context, scenario_or_404
from course.lib.errors import BadInputError
from course.metering.allowed import why_no_model
from course.site.downloads import text_download


def builder(request: HttpRequest, scenario: str) -> HttpResponse:
    """Show the builder. The policy is in the URL, so that a preview can be reloaded or shared."""
    found, user = scenario_or_404(scenario), learner(request)
    if request.method == "POST":
        return _submit(request, PolicyForm(user, found, request.POST))
    policies = policies_for(user, found)
    start = policies.get(request.GET.get("from", ""), policies["crowded"])
    if start.name in found.walls:
        start = start.changed(name=_free_name(user, f"my-{start.name}"))
    typed = request.GET if "text" in request.GET else PolicyForm.values_of(start, found)
    form = PolicyForm(user, found, typed)
    context = {"form": form, "policies": policies, **scenario_context(found)}
    if form.is_valid():
        try:
            if action := request.GET.get("clash"):
                context["clash"] = {"action": action, "free": _free_name(user, form.policy.name)}
            context |= _preview(form.chosen_setup(), request.GET.get("iteration"))
        except BadInputError as error:
            form.add_error(None, str(error))
    return render(request, "lab/builder.html", context)


def _preview(setup: Setup, asked: str | None) -> dict[str, object]:
    transcript = walk_through(setup)
    crowded = Arm.of(setup.scenario, setup.scenario.walls["crowded"], setup.arm.formulation)
    scale = max(it.wall.tokens for it in walk_through(replace(setup, arm=crowded)).iterations)
    tools = {block.tool for block in transcript.blocks if block.kind == "result"}
    return {
        "instruments": replace(
            Instruments.at(transcript, asked or str(hardest_step(transcript))), scale=scale
        ),
        "warnings": warnings_for(setup),
        "selectors": [*dict.fromkeys(b.kind for b in transcript.blocks), "task", *sorted(tools)],
    }


def _submit(request: HttpRequest, form: PolicyForm) -> HttpResponse:
    """Download, save or run the policy. A name that is taken sends the user back to choose."""
    query = request.POST.copy()
    for name in ("csrfmiddlewaretoken", "do", "on_clash"):
        query.pop(name, None)
    here = f"{request.path}?{query.urlencode()}"
    user, action = learner(request), request.POST.get("do")
    if action not in ("save", "run", "download") or not form.is_valid():
        return redirect(here)
    if action == "download":
        return text_download(f"{form.policy.name}.yaml", form.policy.to_yaml(), "text/yaml")
    if user is None:
        return redirect_to_login(here)
    on_clash = request.GET.get("on_clash") or request.POST.get("on_clash")
    same_name = SavedPolicy.objects.filter(owner=user, name=form.policy.name)
    clashes = any(saved.policy != form.policy for saved in same_name)
    if clashes and on_clash == "ask":
        return redirect(f"{here}&clash={action}")
    if clashes and on_clash == "rename":
        query["name"] = _free_name(user, form.policy.name)
        form.policy, clashes = form.policy.changed(name=query["name"]), False
        here = f"{request.path}?{query.urlencode()}"
    try:
        _save(user, form)
        done = f"Replaced your earlier {form.policy.name}" if clashes else "Saved"
        messages.success(request, f"{done}. Every lab now offers {form.policy.name}.")
        if action == "run":
            for warning in warnings_for(form.chosen_setup()):
                messages.warning(request, warning)
            return redirect(_run_beside_crowded(user, form))
    except BadInputError as error:
        messages.error(request, str(error))
    return redirect(here)


def _free_name(user: User | None, name: str) -> str:
    taken = set(SavedPolicy.objects.filter(owner=user).values_list("name", flat=True))
    numbered = (f"{name[:35]}-{number}" for number in count(2))
    return next(free for free in numbered if free not in taken) if name in taken else name


def _save(user: User, form: PolicyForm) -> None:
    name = form.policy.name
    if name in form.scenario.walls:
        raise BadInputError(f'"{name}" is one of the scenario\'s own walls. Choose another name.')
    SavedPolicy.objects.update_or_create(
        owner=user, name=name, defaults={"rules": form.policy.to_json()}
    )


def _run_beside_crowded(user: User, form: PolicyForm) -> str:
    if not form.models:
        raise BadInputError(why_no_model(user))
    own = form.chosen_setup()
    crowded = Arm.of(own.scenario, own.scenario.walls["crowded"], own.arm.formulation)
    states = [loop.start(setup) for setup in (own, replace(own, arm=crowded))]
    return runs.launch(user, states).get_absolute_url()


@require_POST
@signed_in
def delete(request: SignedInRequest, name: str) -> HttpResponse:
    get_object_or_404(SavedPolicy, owner=request.user, name=name).delete()
    return redirect("lab")
