"""A person plays the agent: the same walls, the same tools, the same checker."""

import secrets
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from course.agent import loop, toolbox
from course.agent.models import PERSON
from course.classroom.access import SignedInRequest, signed_in
from course.lab import runs
from course.lab.call_form import MAX_LENGTH, CallForm
from course.lab.forms import PlayForm
from course.lab.models import Run
from course.lab.views.scenario_choice import scenario_context, scenario_or_404
from course.lib.errors import BadInputError
from course.lib.sandbox import CodeError
from course.site.code_views import runs_code
from course.wall.budget import BudgetError
from course.wall.transcript import Reply


@signed_in
def new(request: SignedInRequest, scenario: str) -> HttpResponse:
    found = scenario_or_404(scenario, request)
    # A fresh world each time, since a person, unlike a model, remembers the last one.
    form = PlayForm(request.user, found, request.POST or None, seed=secrets.randbelow(1000))
    if form.is_valid():
        state = loop.start(form.setup(form.arms[form.cleaned_data["arm"]]))
        try:
            return redirect("play-turn", runs.launch(request.user, [state]).id)
        except BadInputError as error:
            form.add_error(None, str(error))
    return render(request, "lab/new_play.html", {"form": form, **scenario_context(found)})


@runs_code
@never_cache
@signed_in
def turn(request: SignedInRequest, id: UUID) -> HttpResponse:
    run = get_object_or_404(Run.objects.filter(trial__owner=request.user, trial=id)[:1])
    if run.setup.model.name != PERSON:
        raise Http404
    if run.outcome:
        return redirect(run.trial)
    try:
        return _play(request, run)
    except (BudgetError, CodeError) as fault:
        runs.store(run, loop.halt(run.state, fault))
        return redirect(run.trial)


def _play(request: SignedInRequest, run: Run) -> HttpResponse:
    """Show the next wall, or act on the decision that was posted for it."""
    iteration = loop.next_iteration(state := run.state)
    # Ignore a form from an earlier iteration, such as the second of a double click.
    post = request.POST if request.POST.get("revision") == str(run.revision) else None
    defined = {p.block.tool for p in iteration.wall.placements if p.block.kind == "tool"}
    forms = [
        CallForm(
            tool,
            state.context,
            iteration.wall,
            post if post and post.get("tool") == tool.name else None,
        )
        for tool in toolbox.applicable(state)
        if tool.name in defined
    ]
    words = post.get("words", "").strip()[:MAX_LENGTH] if post else ""
    calls = tuple(form.call() for form in forms if form.is_valid())
    seconds = (timezone.now() - (run.asked_at or timezone.now())).total_seconds()
    if words or calls:
        reply = Reply(words, calls, cost=0, seconds=round(seconds, 1))
        runs.store(run, loop.advance(state, reply, iteration))
        return redirect("play-turn", run.trial_id)

    runs.unchanged(run).filter(asked_at=None).update(asked_at=timezone.now())
    context = {"run": run, "iteration": iteration, "forms": forms, "seconds": int(seconds)}
    return render(request, "lab/play.html", context)
