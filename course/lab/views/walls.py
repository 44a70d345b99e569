"""Building a policy, with its walls in view.

The rules are kept in the URL, so that a preview can be reloaded or shared. Code is only ever
posted, since it is too long for a URL, and a link must not run it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, replace_url, reselect, retarget

from course.agent import loop
from course.agent.policy_check import warnings_for
from course.agent.scenario import Scenario
from course.agent.walkthrough import walk_through
from course.catalogue.access import open_lessons
from course.classroom.access import SignedInRequest, learner, signed_in
from course.classroom.models import User
from course.lab import runs, saved_policies
from course.lab.forms import policies_for
from course.lab.models import SavedPolicy
from course.lab.policy_form import STARTER, PolicyForm
from course.lab.preview import Preview, on_crowded_wall
from course.lab.views.scenario_choice import scenario_context, scenario_or_404
from course.lib.errors import BadInputError
from course.lib.sandbox import MAX_CODE, CodeError
from course.markup.lesson import Exercise
from course.metering.allowed import why_no_model
from course.site.code_views import runs_code
from course.site.downloads import text_download
from course.wall import python_policy
from course.wall.policy import Policy

NOT_IN_THE_URL = ("csrfmiddlewaretoken", "do", "on_clash", "code")


@dataclass(frozen=True)
class Builder:
    """One request to the builder."""

    request: HttpRequest
    scenario: Scenario

    @property
    def given(self) -> QueryDict:
        return self.request.POST if self.request.method == "POST" else self.request.GET

    @cached_property
    def policies(self) -> dict[str, Policy]:
        return policies_for(learner(self.request), self.scenario)

    @property
    def start(self) -> Policy:
        return self.policies.get(self.given.get("from", ""), self.policies["crowded"])

    @cached_property
    def challenge(self) -> Exercise | None:
        """The challenge being practised for, if it is one that checks walls in this scenario."""
        id = self.given.get("challenge")
        for lesson in open_lessons(self.request).values() if id else ():
            for exercise in lesson.all(Exercise):
                if exercise.id == id and (world := exercise.world) and world.check == "walls":
                    return exercise if world.scenario.name == self.scenario.name else None
        return None

    @cached_property
    def form(self) -> PolicyForm:
        return PolicyForm(learner(self.request), self.scenario, self._values(), self.start)

    def preview(self) -> Preview:
        world = self.challenge.world if self.challenge else None
        budget = world.budget if world else None
        return Preview.of(self.form.chosen_setup(), self.given.get("iteration"), budget)

    def address(self, **changes: str) -> str:
        query = {name: value for name, value in self.given.items() if name not in NOT_IN_THE_URL}
        return f"{self.request.path}?{urlencode(query | changes)}"

    def _values(self) -> Any:
        if self.request.method == "POST":
            return self.given
        if "text" in self.given:
            return self.given.dict() | {"code": self.start.code or STARTER}
        values = PolicyForm.values_of(self.start, self.scenario)
        if self.start.name in self.scenario.walls:
            user = learner(self.request)
            values["name"] = saved_policies.free_name(user, f"my-{self.start.name}")
        if self.challenge and (world := self.challenge.world):
            values |= {"formulation": world.arm.formulation, **world.dials}
        return values


@runs_code
def builder(request: HttpRequest, scenario: str) -> HttpResponse:
    page = Builder(request, scenario_or_404(scenario, request))
    form, action = page.form, request.POST.get("do")
    context = {"page": page, "form": form, "max_code": MAX_CODE, **scenario_context(page.scenario)}
    try:
        if form.is_valid():
            if action:
                if done := _act(page, action):
                    return done
                context["free_name"] = saved_policies.free_name(form.user, form.policy.name)
            context["preview"] = page.preview()
    except BadInputError as error:
        is_in_the_code = isinstance(error, CodeError) and str(error).startswith(python_policy.WHAT)
        form.add_error("code" if is_in_the_code else None, str(error))
    response = render(request, "lab/builder.html", context | {"action": action})
    if "HX-Request" not in request.headers or action:
        return response
    if form.errors:  # Only the errors are replaced, so the last good preview stays.
        response = reselect(retarget(response, "#problems"), "#problems")
    return replace_url(response, page.address())


def _act(page: Builder, action: str) -> HttpResponse | None:
    """Download, save or run the policy. None if the user must first choose what to call it."""
    request, policy = page.request, page.form.policy
    if action == "download":
        return text_download(f"{policy.name}.yaml", policy.to_yaml(), "text/yaml")
    if action == "download-code":
        return text_download(f"{policy.name}.py", saved_policies.as_python(policy), "text/x-python")
    if (user := learner(request)) is None:
        return _go_to(request, redirect_to_login(page.address()).url)
    if policy.name in page.scenario.walls:
        raise BadInputError(
            f'"{policy.name}" is one of the scenario\'s walls. Choose another name.'
        )

    on_clash = request.GET.get("on_clash") or request.POST.get("on_clash")
    replaces = saved_policies.would_replace_another(user, policy)
    if replaces and on_clash == "ask":
        return None
    if replaces and on_clash == "rename":
        policy, replaces = policy.changed(name=saved_policies.free_name(user, policy.name)), False
        page.form.policy = policy
    saved_policies.save(user, policy)
    done = f"Replaced your earlier {policy.name}" if replaces else "Saved"
    messages.success(request, f"{done}. Every lab now offers {policy.name}.")

    address = page.address(name=policy.name, **{"from": policy.name})
    if action == "run":
        try:
            address = _run_beside_crowded(request, user, page.form)
        except BadInputError as error:
            messages.error(request, f"It was not run. {error}")
    return _go_to(request, address)


def _run_beside_crowded(request: HttpRequest, user: User, form: PolicyForm) -> str:
    if not form.models:
        raise BadInputError(why_no_model(user))
    own = form.chosen_setup()
    if own.runs_code:  # If the code fails, the other arm is not paid for either.
        walk_through(own)
    for warning in warnings_for(own):
        messages.warning(request, warning)
    states = [loop.start(setup) for setup in (own, on_crowded_wall(own))]
    return runs.launch(user, states).get_absolute_url()


def _go_to(request: HttpRequest, address: str) -> HttpResponse:
    is_htmx = "HX-Request" in request.headers
    return HttpResponseClientRedirect(address) if is_htmx else redirect(address)


@require_POST
@signed_in
def delete(request: SignedInRequest, name: str) -> HttpResponse:
    get_object_or_404(SavedPolicy, owner=request.user, name=name).delete()
    return redirect("lab")
